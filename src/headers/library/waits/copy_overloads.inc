// The overloads of `cuda::memcpy_async` for one kind of barrier or pipeline, which all call `copy`.

#define COPY_OVERLOADS(parameters, Sync, copy) \
    template <class Group, class T, class Size, parameters> \
    async_contract_fulfillment memcpy_async(const Group& group, T* to, const T* from, Size bytes, Sync&) { \
        using Unit = cu2cl::WordFor<T, Size>; \
        copy(group, (Unit*)to, (const Unit*)from, bytes); \
        return async_contract_fulfillment::none; \
    } \
    template <class Group, class Size, parameters> \
    async_contract_fulfillment memcpy_async(const Group& group, void* to, const void* from, Size bytes, \
                                            Sync& sync) { \
        return memcpy_async(group, (char*)to, (const char*)from, bytes, sync); \
    } \
    template <class To, class From, class Size, parameters> \
    async_contract_fulfillment memcpy_async(To to, From from, Size bytes, Sync& sync) { \
        return memcpy_async(cu2cl::LoneThread(), to, from, bytes, sync); \
    }
