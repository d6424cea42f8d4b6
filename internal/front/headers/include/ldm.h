/* The LDM heap, which is declared with the rest of the CPE's interface. */
#include <sunway/cpe.h>
