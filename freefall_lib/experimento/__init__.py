"""El experimento: sus datos, su física y su modelo."""
