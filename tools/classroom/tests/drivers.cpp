// As drivers.cu, for OpenMP.
#include "../drivers/openmp_driver.hpp"
