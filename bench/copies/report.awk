# Turns the benchmark's table into Markdown on stdout, and into a plot in the file named by `plot`.
BEGIN {
    FS = "\t"
    directions = split("H2Dpage D2Hpage H2Dpin D2Hpin D2D", direction, " ")
    split("pageable to device,device to pageable,pinned to device,device to pinned,within the device", title, ",")
    split("#0072b2 #56b4e9 #d55e00 #e69f00 #009e73", color, " ")
    for (d = 1; d <= directions; d++) number[direction[d]] = d
    letter["plain"] = ""; letter["merged"] = " m"; letter["kernel"] = " k"; letter["staged"] = " c"
    letter["staged-kernel"] = " s"
}

NR > 1 {
    group = $1; d = number[$3]; gain = $6 / $7
    add(group, gain)
    add(group " " d, gain)
    if (d <= 2) add(group " pageable", gain)
    if (group == "random") {
        points++; point_width[points] = $4; point_gain[points] = gain; point_direction[points] = d
        if (points == 1 || gain < least) least = gain
        if (gain < 0.9) slower++
        next
    }
    if (!((group, $2) in label)) shape[group, ++shapes[group]] = $2
    label[group, $2] = sprintf("%s | %d x %d", $2, $4, $5)
    cell[group, $2, d] = sprintf("%.0f / %.0f = **%s**%s", $6, $7, times(gain), letter[$8])
}

function add(key, gain) { logs[key] += log(gain); count[key]++ }
function mean(key) { return exp(logs[key] / count[key]) }
function times(gain) { return sprintf(gain < 10 ? "%.2f" : gain < 100 ? "%.1f" : "%.0f", gain) }

function heading(first, rule,    d) {
    printf "\n| %s |", first
    for (d = 1; d <= directions; d++) { printf " %s |", title[d]; rule = rule "--:|" }
    print "\n" rule
}

function summary(name, group,    d) {
    printf "| %s | **%s** | %s |", name, times(mean(group)), times(mean(group " pageable"))
    for (d = 1; d <= directions; d++) printf " %s |", times(mean(group " " d))
    print ""
}

function rows(group,    s, d) {
    for (s = 1; s <= shapes[group]; s++) {
        printf "| %s |", label[group, shape[group, s]]
        for (d = 1; d <= directions; d++) printf " %s |", cell[group, shape[group, s], d]
        print ""
    }
}

function x_of(width) { return 70 + 620 * log(width) / log(32768) }
function y_of(gain) { return 350 - 310 * log(gain / 0.7) / log(2000) }

function text(x, y, anchor, words) {
    printf "<text x='%.0f' y='%.0f' text-anchor='%s'>%s</text>\n", x, y, anchor, words >plot
}

function dot(x, y, d) {
    printf "<circle cx='%.1f' cy='%.1f' r='3.5' fill='%s' fill-opacity='0.85'/>\n", x, y, color[d] >plot
}

function draw(    i, ticks, tick, y) {
    print "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 720 400' font-family='sans-serif' font-size='13'>" >plot
    print "<rect width='720' height='400' fill='white'/>" >plot
    text(70, 22, "start", "Speed of " points " random 2D copies under heddle gpu, relative to the plain call")
    ticks = split("1 3 10 30 100 300 1000", tick, " ")
    for (i = 1; i <= ticks; i++) {
        y = y_of(tick[i])
        printf "<path d='M60 %.1fH700' stroke='%s'/>\n", y, (i == 1 ? "#555" : "#ddd") >plot
        text(54, y + 4, "end", tick[i] "x")
    }
    for (i = 1; i <= 32768; i *= 8) text(x_of(i), 368, "middle", i)
    text(380, 390, "middle", "width of a row, in bytes")
    for (i = 1; i <= points; i++) dot(x_of(point_width[i]), y_of(point_gain[i]), point_direction[i])
    for (i = 1; i <= directions; i++) {
        dot(565, 52 + 17 * i, i)
        text(575, 56 + 17 * i, "start", title[i])
    }
    print "</svg>" >plot
}

END {
    heading("Copies | all | pageable", "|---|--:|--:|")
    summary(count["listed"] " typical", "listed")
    summary(count["faces"] " faces of a volume", "faces")
    summary(points " random", "random")
    printf "\nThe least gain among the random copies was %.2f; %d %s under 0.9.\n", least, slower,
        slower == 1 ? "was" : "were"
    heading("Shape | bytes x rows", "|---|--:|")
    rows("listed")
    rows("faces")
    rows("rows")
    rows("paused")
    draw()
}
