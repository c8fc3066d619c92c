proviso_library(agreason LINK proviso::lts proviso::lstar proviso::solver)
