proviso_library(lstar LINK Boost::headers)
