# Writes OUTPUT, a C++ file that holds the text of the OpenCL FILES. Run with cmake -P.
set(entries "")
foreach(path IN LISTS FILES)
  get_filename_component(name "${path}" NAME)
  file(READ "${path}" text)
  string(APPEND entries "      {\"${name}\", R\"gpulab_kernel(${text})gpulab_kernel\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"opencl/sources.hpp\"

const std::map<std::string, std::string>& gpulab::opencl::embedded_sources() {
  static const std::map<std::string, std::string> sources{
${entries}  };
  return sources;
}
")
