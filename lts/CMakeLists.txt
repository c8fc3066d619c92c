proviso_library(lts FOLDERS base deadlock formats fsp guarded liveness reduce search
                LINK Boost::headers fmt::fmt Threads::Threads)
