/* Puts each slip of an index into words. */
#include "check/index/formula.h"

static const char *describe_step_slip(Finding *finding, const Formula *formula, const char *help) {
    static const char *const examples[2][2] = {{"data[y * width + x]", "data[x * height + y]"},
                                               {VOLUME_EXAMPLE, "data[(x * height + y) * depth + z]"}};
    finding->help = formula->steps_slices ? "step from slice to slice by the width times the height" : help;
    finding->example = examples[formula->steps_slices][formula->axis == 0];
    return finding_format(finding, "%s were stepped by %s element%s, but each has %s",
                          formula->steps_slices ? "slices" : "rows", COUNT(formula->step / formula->element_size),
                          plural(formula->step / formula->element_size),
                          COUNT(formula->right_step / formula->element_size));
}

static const char *describe_missing_fields(Finding *finding, const Formula *formula) {
    finding->help = "multiply the whole index by the number of channels, and not only its column";
    finding->example = CHANNEL_EXAMPLE;
    return finding_format(finding, "rows were stepped by %s bytes, but each has %s", COUNT(formula->step),
                          COUNT(formula->right_step));
}

static const char *describe_exchanged_grid(Finding *finding, const Formula *formula) {
    finding->help = "let the grid's x span what the kernel's x indexes: exchange the sides of the grid, or those that "
                    "the kernel is given";
    return finding_format(finding, "the grid is for %s x %s elements, but the kernel keeps x below %s and y below %s",
                          COUNT(formula->width), COUNT(formula->height), COUNT(formula->height), COUNT(formula->width));
}

static const char *describe_exchanged_guard(Finding *finding, const Formula *formula) {
    finding->help = "give the kernel its width and its height in the right order, and compare x with the width";
    finding->example = GUARD_EXAMPLE;
    return finding_format(finding, "x is kept below %s and y below %s, but the array has %s elements in x and %s in y",
                          COUNT(formula->height), COUNT(formula->width), COUNT(formula->width), COUNT(formula->height));
}

static const char *describe_column_in_bytes(Finding *finding, const Formula *formula) {
    finding->help = "an index into a typed pointer counts elements: do not multiply it by the element's size";
    return finding_format(finding, "neighbouring threads are %s bytes apart, but elements have %s",
                          COUNT(formula->step), COUNT(formula->element_size));
}

/* In `sum`, % stands for the coordinate's own axis, and ? for the other. */
static const char *describe_coordinate(Finding *finding, const Formula *formula, const char *sum) {
    char own = (char)('x' + formula->axis), other = (char)('x' + formula->other);
    finding->help = "find each coordinate from the block's index, the block's size and the thread's index, all three "
                    "along its own axis";
    finding->example =
        finding_format(finding, "int %c = blockIdx.%c * blockDim.%c + threadIdx.%c;", own, own, own, own);
    char *text = finding_format(finding, "the threads' %c comes to `%s`", own, sum);
    for (char *at = text; *at; at++) {
        if (*at == '%') *at = own;
        if (*at == '?') *at = other;
    }
    return text;
}

const char *formula_describe(Finding *finding, const Formula *formula) {
    switch (formula->slip) {
    case FORMULA_RIGHT: break;
    case FORMULA_OTHER_BLOCK_SIZE:
        return describe_coordinate(finding, formula, "blockIdx.% * blockDim.? + threadIdx.%");
    case FORMULA_GRID_SIZE: return describe_coordinate(finding, formula, "blockIdx.% * gridDim.% + threadIdx.%");
    case FORMULA_UNSCALED_BLOCK: return describe_coordinate(finding, formula, "blockIdx.% + threadIdx.%");
    case FORMULA_NO_BLOCK: return describe_coordinate(finding, formula, "threadIdx.%");
    case FORMULA_OTHER_BLOCK: return describe_coordinate(finding, formula, "blockIdx.? * blockDim.% + threadIdx.%");
    case FORMULA_OTHER_THREAD: return describe_coordinate(finding, formula, "blockIdx.% * blockDim.% + threadIdx.?");
    case FORMULA_BLOCK_FOR_THREAD:
        return describe_coordinate(finding, formula, "threadIdx.% * blockDim.% + blockIdx.%");
    case FORMULA_NO_BLOCKS:
        return finding_format(finding, "%s, and no other coordinate has its block's offset either",
                              describe_coordinate(finding, formula, "threadIdx.%"));
    case FORMULA_GUARD_EXCHANGED: return describe_exchanged_guard(finding, formula);
    case FORMULA_GRID_EXCHANGED: return describe_exchanged_grid(finding, formula);
    case FORMULA_COLUMN_IN_BYTES: return describe_column_in_bytes(finding, formula);
    case FORMULA_STEP_BY_OTHER_SIDE:
        return describe_step_slip(
            finding, formula,
            formula->axis
                ? "step from row to row by the length of a row, not by the number of rows"
                : "x chooses the row here: exchange x and y in the index, or step by the number of elements in y");
    case FORMULA_STEP_BY_GRID:
        return describe_step_slip(finding, formula,
                                  "step from row to row by the array's width: the grid's is rounded up");
    case FORMULA_STEP_BY_ARGUMENT:
        return describe_step_slip(finding, formula, "step through each array by its own width");
    case FORMULA_STEP_WITHOUT_FIELDS: return describe_missing_fields(finding, formula);
    }
    return NULL;
}
