# Fails unless the kernel in the Python program PYTHON stands, letter for letter, in the file ORIGINAL.
# Run with cmake -P.
file(READ "${PYTHON}" python)
file(READ "${ORIGINAL}" original)
if(NOT python MATCHES "\nSOURCE = \"\"\"(\n[^\"]* void [^\"]*\n})\n\"\"\"")
  message(FATAL_ERROR "${PYTHON} has no SOURCE with a kernel in it")
endif()
string(FIND "${original}" "${CMAKE_MATCH_1}" place)
if(place EQUAL -1)
  message(FATAL_ERROR "The kernel in ${PYTHON} differs from that in ${ORIGINAL}")
endif()
