#include "fuzz/cli/cli.h"

int main(int argc, char** argv) { return hlofuzz::Main(argc, argv); }
