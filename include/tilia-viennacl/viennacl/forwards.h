// The dense part of ViennaCL 1.7, on Tilia. Each of ViennaCL's headers gives all of it.
// See doc/from-viennacl.md.
#pragma once

#include <viennacl/tilia/linalg.hpp>
#include <viennacl/tilia/tools.hpp>

// Programs come to rely on what ViennaCL's headers include.
#include <cassert>
#include <cmath>
#include <cstdlib>
#include <iostream>
