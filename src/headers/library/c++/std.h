// Lets `using namespace std;` stand in a file that uses nothing from it.
#pragma cu2cl provides std

namespace std {}
