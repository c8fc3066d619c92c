proviso_library(lts FOLDERS base formats fsp reduce search LINK Boost::headers fmt::fmt Threads::Threads)
