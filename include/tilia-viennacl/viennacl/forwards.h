// ViennaCL 1.7, on Tilia. Each of ViennaCL's other headers is generated, and includes this one.
// See doc/from-viennacl.md.
#pragma once

#include <viennacl/tilia/left_out.hpp>
#include <viennacl/tilia/matrix_market.hpp>
#include <viennacl/tilia/solvers.hpp>
#include <viennacl/tilia/spectral.hpp>
#include <viennacl/tilia/structured.hpp>
#include <viennacl/tilia/tools.hpp>

// Programs come to rely on what ViennaCL's headers include.
#include <cassert>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <set>
#include <sstream>

// NOLINTBEGIN(modernize-macro-to-enum): programs test them with #if
#define VIENNACL_MAJOR_VERSION 1
#define VIENNACL_MINOR_VERSION 7
#define VIENNACL_PATCH_VERSION 1
// NOLINTEND(modernize-macro-to-enum)
