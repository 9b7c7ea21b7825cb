#pragma once

#include <stdexcept>

namespace tilia {

/// The base of everything that Tilia throws. A refused statement has changed nothing.
class error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Sizes that do not agree, or an index outside its matrix.
class shape_error : public error {
public:
  using error::error;
};

/// A device is missing, lacks a feature, or its driver reported a failure.
class device_error : public error {
public:
  using error::error;
};

/// The host or the device cannot hold what was asked for.
class memory_error : public error {
public:
  using error::error;
};

/// Text that is not a matrix or a vector.
class format_error : public error {
public:
  using error::error;
};

} // namespace tilia
