"""Lo que se ve en clase: figuras, deslizadores y ejercicios."""
