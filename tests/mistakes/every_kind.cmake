# Each kind that `heddle explain` lists must be in the manual's table, and be the only one that some program expects.
#   -DHEDDLE=command -DMANUAL=file
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND "${HEDDLE}" explain OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE " *([a-z-]+)  [^\n]*\n" "\\1;" explained "${listing}")

file(READ "${MANUAL}" manual)
string(REGEX MATCH "\n\\| Kind \\|[^\n]*(\n\\|[^\n]*)*" table "${manual}")
string(REGEX MATCHALL "\n\\| `[^|]*" cells "${table}")
string(REGEX MATCHALL "[a-z-]+" documented "${cells}")

file(GLOB_RECURSE sources "${CMAKE_CURRENT_LIST_DIR}/*.cu")
list(FILTER sources EXCLUDE REGEX "/innocent-[^/]*$")
foreach(source IN LISTS sources)
    file(STRINGS "${source}" line REGEX "^// expect: [a-z-]+$")
    string(REPLACE "// expect: " "" kind "${line}")
    list(APPEND produced ${kind})
endforeach()

foreach(kind ${explained} ${documented} ${produced})
    foreach(kinds explained documented produced)
        if(NOT kind IN_LIST ${kinds})
            message(SEND_ERROR "`${kind}` is not ${kinds}")
        endif()
    endforeach()
endforeach()
