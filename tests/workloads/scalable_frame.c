/* For AArch64 with SVE: spends its time under a frame whose size is a number of vectors. */
static volatile long sink;

__attribute__((noinline)) static void spin(void)
{
	for (long i = 0; i < 100000000; i++)
		sink += i;
}

#ifdef __ARM_FEATURE_SVE
#include <arm_sve.h>

__attribute__((noinline)) static void scalable(void)
{
	svint64_t kept = svindex_s64(sink, 1);

	spin();
	sink = svaddv_s64(svptrue_b64(), kept);
}
#else
#define scalable spin
#endif

int main(void)
{
	scalable();
	return 0;
}
