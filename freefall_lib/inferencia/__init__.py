"""Inferencia general: no sabe de gravedad, de figuras ni de deslizadores."""
