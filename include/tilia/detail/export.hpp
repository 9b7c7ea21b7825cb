#pragma once

/// Marks what the headers need of the compiled library. A shared build exports nothing else.
#define TILIA_API __attribute__((visibility("default")))
