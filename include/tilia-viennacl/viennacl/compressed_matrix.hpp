#error "tilia: ViennaCL's sparse types are not covered"
