# Finds Open MPI, and builds and tests the minimal programs whose names begin with "mpi". Nothing else uses it.

set(GPULAB_MPI AUTO CACHE STRING "AUTO uses MPI if it is there, ON requires it, OFF leaves it out")
set_property(CACHE GPULAB_MPI PROPERTY STRINGS AUTO ON OFF)

# Only Open MPI's compiler answers these questions. CMake's FindMPI would compile test programs, and so delay the first
# `./gpulab run`, which needs no MPI.
set(mpi_found FALSE)
if(GPULAB_MPI)
  find_program(GPULAB_MPICC mpicc)
endif()
if(GPULAB_MPI AND GPULAB_MPICC)
  foreach(kind incdirs libdirs)
    execute_process(COMMAND "${GPULAB_MPICC}" --showme:${kind} OUTPUT_VARIABLE folders ERROR_QUIET)
    separate_arguments(GPULAB_MPI_${kind} UNIX_COMMAND "${folders}")
  endforeach()
  get_filename_component(mpi_bin "${GPULAB_MPICC}" DIRECTORY)
  find_program(GPULAB_MPIRUN mpirun PATHS "${mpi_bin}" NO_DEFAULT_PATH)
  find_path(GPULAB_MPI_HEADERS mpi.h PATHS ${GPULAB_MPI_incdirs} NO_DEFAULT_PATH)
  find_library(GPULAB_MPI_LIBRARY mpi PATHS ${GPULAB_MPI_libdirs} NO_DEFAULT_PATH)
  if(GPULAB_MPIRUN AND GPULAB_MPI_HEADERS AND GPULAB_MPI_LIBRARY)
    set(mpi_found TRUE)
    add_library(gpulab_mpi INTERFACE)
    target_link_libraries(gpulab_mpi INTERFACE "${GPULAB_MPI_LIBRARY}")
    target_include_directories(gpulab_mpi SYSTEM INTERFACE "${GPULAB_MPI_HEADERS}")
    target_compile_definitions(gpulab_mpi INTERFACE OMPI_SKIP_MPICXX) # the old C++ interface needs a further library
  endif()
endif()
gpulab_report_backend(MPI ${mpi_found} "${GPULAB_MPIRUN}"
                      "no Open MPI, which only minimal/mpi.cpp needs; install libopenmpi-dev and openmpi-bin")

# Adds the tests NAME.1 to NAME.4, which run `program` with that many ranks on this machine alone.
function(gpulab_add_mpi_tests name program)
  # Open MPI 4 and 5 name some settings differently, and each ignores the other's.
  set(environment
      OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=sm             # messages go through shared memory
      OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_smsc=^cma     # a container may forbid the shortcut
      OMPI_MCA_oob_tcp_if_include=127.0.0.0/8                              # and mpirun's own through loopback
      OMPI_MCA_plm_rsh_agent=false PRTE_MCA_plm_ssh_agent=false            # no ssh is needed, or used
      OMPI_MCA_mpi_yield_when_idle=1                                       # there may be fewer cores than ranks
      HWLOC_COMPONENTS=-gl,-opencl                                         # it need not look for displays and devices
      ASAN_OPTIONS=detect_leaks=0)                                         # Open MPI keeps some memory to the end
  set(counts 1 2 3 4)
  if(GPULAB_SANITIZE)
    set(counts 3) # each run takes seconds there
  endif()
  foreach(ranks IN LISTS counts)
    add_test(NAME ${name}.${ranks} COMMAND "${GPULAB_MPIRUN}" --allow-run-as-root --oversubscribe --bind-to none
                                           --host localhost:${ranks} -n ${ranks} "${program}")
    # Two mpiruns that start together can collide as they make their folder in /tmp.
    set_tests_properties(${name}.${ranks} PROPERTIES ENVIRONMENT "${environment}" RESOURCE_LOCK mpirun TIMEOUT 300
                                                     ${ARGN})
  endforeach()
endfunction()

function(gpulab_add_mpi_program lesson source)
  if(NOT GPULAB_HAS_MPI)
    return()
  endif()
  get_filename_component(name "${source}" NAME_WE)
  set(target ${lesson}-minimal-${name})
  if(source MATCHES "\\.cpp$" OR GPULAB_HAS_CUDA)
    add_executable(${target} "${source}")
    target_link_libraries(${target} PRIVATE gpulab_flags gpulab_mpi)
    gpulab_add_mpi_tests(${lesson}.minimal.${name} $<TARGET_FILE:${target}> SKIP_REGULAR_EXPRESSION "No CUDA device")
  endif()
  if(source MATCHES "\\.cu$" AND GPULAB_HAS_SIM)
    set(test ${lesson}.minimal.mpi_sim)
    set(program "${CMAKE_CURRENT_BINARY_DIR}/${target}-sim")
    get_filename_component(libraries "${GPULAB_MPI_LIBRARY}" DIRECTORY)
    add_test(NAME ${test}.build COMMAND gpulab-sim "${source}" -o "${program}" -DOMPI_SKIP_MPICXX
                                        "-I${GPULAB_MPI_HEADERS}" "-L${libraries}" -lmpi)
    set_tests_properties(${test}.build PROPERTIES FIXTURES_SETUP ${test})
    gpulab_add_mpi_tests(${test} "${program}" FIXTURES_REQUIRED ${test}
                         ENVIRONMENT_MODIFICATION "LD_LIBRARY_PATH=path_list_prepend:${libraries}")
  endif()
endfunction()
