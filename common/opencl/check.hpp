// OpenCL calls return an error code that is easy to ignore. CL_CHECK turns it into an exception that names the call.
#pragma once

#include <CL/opencl.hpp>
#include <string>

#define CL_CHECK(call) gpulab::opencl::check((call), #call, __FILE__, __LINE__)

namespace gpulab::opencl {

void check(cl_int status, const std::string& call, const std::string& path, int line);

}  // namespace gpulab::opencl
