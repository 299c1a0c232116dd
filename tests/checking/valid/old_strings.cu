// libstdc++'s older layout has smaller strings and lists.
#define _GLIBCXX_USE_CXX11_ABI 0
#include <fstream>
#include <list>
#include <string>

#include "same.h"

__global__ void claims() {
    static_assert(sizeof(std::string) == 8 && sizeof(std::list<int>) == 16);
    static_assert(sizeof(std::ofstream) == 512 && sizeof(std::ifstream) == 520 && sizeof(std::fstream) == 528);
}
