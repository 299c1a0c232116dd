// A kernel finds its members of a struct among those that only the host can use.
#include <cstdio>
#include <deque>
#include <fstream>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <queue>
#include <random>
#include <set>
#include <stack>
#include <string>
#include <thread>
#include <unordered_map>
#include <unordered_set>
#include <vector>
#include <sys/time.h>

#include "same.h"

template <class T> struct Holder { char before; T held; char after; };
template <class... T> constexpr bool take(unsigned long bytes) { return ((sizeof(Holder<T>) == bytes + 16) && ...); }

__global__ void claims() {
    using namespace std;
    static_assert(take<unique_ptr<float[]>, thread, FILE*, pthread_t>(8));
    static_assert(take<shared_ptr<int>, weak_ptr<int>, timeval, timespec>(16));
    static_assert(take<vector<string>, list<int>>(24));
    static_assert(take<string, function<void(int)>, priority_queue<int>>(32));
    static_assert(take<vector<bool>, mutex>(40));
    static_assert(take<map<string, int>, multimap<int, int>, set<int>, multiset<int>>(48));
    static_assert(take<unordered_map<int, int>, unordered_set<int>>(56));
    static_assert(take<deque<int>, queue<int>, stack<int>>(80));
    static_assert(take<ofstream>(512) && take<ifstream>(520) && take<fstream>(528));
    static_assert(take<mt19937>(5000) && take<mt19937_64>(2504));
}
