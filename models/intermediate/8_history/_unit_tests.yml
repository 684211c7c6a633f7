unit_tests:
