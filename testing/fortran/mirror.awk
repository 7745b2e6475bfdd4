# Reads the output of testing/install/declarations, and writes the two sides of a test of the Fortran module.
#
#   calls.inc   calls each function by its C argument names, with a value or an address that tells the position,
#               and reports each constant and the layout of each struct
#   mock.inc    stands in for the library, and compares what arrives with the C headers
#   pools.inc   declares the arrays whose elements it passes
#   writes.f90  passes a read-only array for each output. Each of these calls must fail to compile.
BEGIN {
    FS = "; "
    fortran["int"] = "integer(c_int)"
    fortran["int64_t"] = "integer(c_int64_t)"
    fortran["float"] = "real(c_float)"
    fortran["double"] = "real(c_double)"
    fortran["shoal_complex_float"] = "complex(c_float_complex)"
    fortran["shoal_complex_double"] = "complex(c_double_complex)"
    fortran["address"] = "type(c_ptr)"
    digits["int"] = 31
    digits["int64_t"] = 63
    digits["double"] = 53
}

# Splits "const double *A" into `type`, `stars` and `name`. Enums become int, and handles become address.
function parse(declaration,    words, count) {
    stars = gsub(/\*/, " ", declaration)
    gsub(/const |\[.*/, "", declaration)
    count = split(declaration, words, " ")
    name = words[count]
    type = (words[count - 1] in is_enum) ? "int" : words[count - 1]
    if (name == "row_start")
        type = "int"
    else if (type ~ /^shoal_(queue|operator|solver)$/)
        type = "address"
    else if (type == "void" || stars == 2) {
        type = "address"
        stars--
    }
}

function compare(in_c, in_fortran) {
    facts = facts sprintf("{\"%s\", %s},\n", in_c, in_c)
    calls = calls sprintf("call report(%d, int(%s, c_int64_t))\n", fact_count++, in_fortran)
}

# Sets `actual`, the Fortran argument at a position, and `expected`, its value in C.
function choose(position, is_input) {
    if (stars) {
        pool = (is_input ? "inputs_" : "outputs_") type
        actual = pool "(" position ")"
        expected = "(void *)&" pool "[" position - 1 "]"
    } else if (type == "address") {
        actual = "c_loc(outputs_int(" position "))"
        expected = "(void *)&outputs_int[" position - 1 "]"
    } else if (type ~ /_(callback|monitor)$/) {
        actual = "c_funloc(report)"
        expected = "(" type ")report"
    } else if (type ~ /complex/) {
        actual = "cmplx(" position ", 1, c_" substr(type, 15) ")"
        expected = position " + I"
    } else {
        expected = type == "int64_t" || type == "size_t" ? "50000000" position + 10 : position
        actual = expected (type == "float" || type == "double" ? "." : "") "_c_" type
    }
}

/^enum / { is_enum[substr($0, 6)] = 1 }

/^constant / { compare(substr($0, 10), substr($0, 10)) }

/^struct / {
    struct = substr($1, 8)
    fortran[struct] = "type(" struct ")"
    whole = "outputs_" struct "(1)"
    compare("sizeof(" struct ")", "c_sizeof(" whole ")")
    for (i = 2; i <= NF; i++) {
        parse($i)
        member = whole "%" name
        compare("offsetof(" struct ", " name ")", "offset(c_loc(" member "), c_loc(" whole "))")
        compare("sizeof outputs_" struct "->" name, "c_sizeof(" member ")")
        if (!stars && type != "address")
            compare(digits[type] " /* digits of " struct "." name " */", "digits(" member ")")
    }
}

/^function / {
    parse($1)
    routine = name
    returns_text = type == "char"
    function_count++
    parameters = checks = arguments = ""
    output_count = 0
    for (i = 2; i <= NF; i++) {
        parse($i)
        is_input = $i ~ /const /
        choose(i - 1, is_input)
        parameters = parameters (i > 2 ? ", " : "") $i
        arguments = arguments (i > 2 ? ", &\n" : "") name "=" actual
        checks = checks sprintf("expect(%s == %s, \"%s: %s\");\n", name, expected, routine, name)
        if (stars && !is_input)
            outputs[++output_count] = name
    }
    result = returns_text ? "\"" routine "\"" : function_count
    mocks = mocks sprintf("%s(%s) {\n", substr($1, 10), NF > 1 ? parameters : "void") checks "return " result ";\n}\n"
    calls = calls "if (" routine "(" arguments ") /= " result ") &\nerror stop '" routine " is another function'\n"
    for (i = 1; i <= output_count; i++) {
        changed = arguments
        if (!sub("^" outputs[i] "=outputs", outputs[i] "=inputs", changed))
            sub("\n" outputs[i] "=outputs", "\n" outputs[i] "=inputs", changed)
        writes = writes "status = " routine "(" changed ")\n"
    }
}

END {
    for (type in fortran) {
        pools = pools sprintf("%s, bind(c), target, protected :: inputs_%s(32)\n", fortran[type], type)
        pools = pools sprintf("%s, bind(c), target :: outputs_%s(32)\n", fortran[type], type)
        externs = externs sprintf("extern %s inputs_%s[], outputs_%s[];\n", type, type, type)
    }
    print pools >"pools.inc"
    print calls >"calls.inc"
    print "use pools\n" writes "end" >"writes.f90"
    print externs "static const fact facts[] = {\n" facts "};\n" mocks >"mock.inc"
    print function_count " functions and " fact_count " facts about constants and structs"
}
