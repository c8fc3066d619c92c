proviso_library(lts FOLDERS base formats fsp guarded reduce search LINK Boost::headers fmt::fmt Threads::Threads)
