# El torch de conda-forge es solo para CPU; el que instala pip en Linux pesa varios GB.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pytorch-cpu=2.13.0
  - ipywidgets=8.1.8
  - matplotlib-base>=3.10
  - pandas>=2.2
  - scipy>=1.13
  - openpyxl>=3.1
  - beautifulsoup4>=4.12
  - tqdm>=4.66
  - pip
  - pip:
      # Antes de la 4.7, un deslizador puede ejecutarse en medio de una celda.
      - jupyterlab>=4.7
