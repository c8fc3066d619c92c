proviso_library(osek FOLDERS oil kernel abstraction LINK proviso::program proviso::agreason)
