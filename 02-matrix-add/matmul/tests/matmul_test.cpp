#include "testing/backends.hpp"
