#ifdef __cplusplus
extern "C" {
#endif
void scale(int* data, int count);
void shift(int* data, int count);
#ifdef __cplusplus
}
#endif
