#include <viennacl/forwards.h>
