# Writes each ```cpp and ```csharp block of the given pages to a file of its own, in the current
# folder, with the page's line numbers.
/^```(cpp|csharp)$/ {
    file = "block_" ++count ($0 == "```cpp" ? ".cpp" : ".cs")
    printf "#line %d \"%s\"\n", FNR + 1, FILENAME > file
    next
}
/^```/ { file = "" }
file != "" { print > file }
