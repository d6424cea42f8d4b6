#include <__swsim__/lwpf.h>
