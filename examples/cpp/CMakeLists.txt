cmake_minimum_required(VERSION 3.25)
project(riskiest LANGUAGES CXX)

find_package(churnlab 0.1 REQUIRED)
add_executable(riskiest riskiest.cc)
target_link_libraries(riskiest PRIVATE churnlab::churnlab)

add_executable(score score.cc)
target_link_libraries(score PRIVATE churnlab::scoring)

add_executable(from_log from_log.cc)
target_link_libraries(from_log PRIVATE churnlab::churnlab)
