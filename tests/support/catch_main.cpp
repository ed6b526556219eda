#define CATCH_CONFIG_MAIN
#define CATCH_CONFIG_NO_POSIX_SIGNALS  // forked children inherit handlers, and some are made to crash
#include <catch2/catch.hpp>
