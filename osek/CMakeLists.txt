proviso_library(osek FOLDERS oil kernel abstraction refinement LINK proviso::program proviso::agreason)
