name: Edición web

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: web
  cancel-in-progress: true

jobs:
  construir:
    if: github.event.repository.has_pages # Settings → Pages → Source: GitHub Actions.
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        id: python
        with:
          python-version: "3.12"
      - uses: actions/cache@v5
        with:
          path: .venv
          key: web-${{ steps.python.outputs.python-version }}-${{ hashFiles('requirements*.txt', 'pyproject.toml') }}
      # Sin esa opción se publicarían también las soluciones y la evaluación con sus respuestas.
      - run: python curso.py web sitio --sin-soluciones
      - uses: actions/upload-pages-artifact@v5
        with:
          path: sitio

  publicar:
    needs: construir
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v5
        id: pages
