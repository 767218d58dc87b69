"""Tareas de docentes y de mantenimiento. Se lanzan con curso.py."""
