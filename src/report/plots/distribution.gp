# Rows: a bar's lower end, upper end and cases; then whether the axis is logarithmic.
stats $data using 1:2 name 'bar' nooutput
stats $data using 3:4 name 'count' nooutput
logarithmic = count_max_y > 0
judged = limit == limit
shows_limit = judged && (!logarithmic || limit > 0)
low = shows_limit && limit < bar_min_x ? limit : bar_min_x
high = limit > bar_max_y ? limit : bar_max_y
if (logarithmic) {
    set logscale x
    set format x '%h'
    set xrange [low / 3 : high * 3]
    set xtics 10 ** (1 + floor(log10(high / low) / 6))
    unset mxtics
} else {
    set xrange [low - (high - low) / 20 : high + (high - low) / 20]
}
set logscale y
set format y '%h'
unset mytics
set yrange [0.6 : count_max_x * 2]
set xlabel 'measured (' . unit . ')' noenhanced
set ylabel 'cases'
if (judged) { set key above right samplen 2 } else { unset key }
if (shows_limit) {
    set arrow from limit, graph 0 to limit, graph 1 nohead linetype 7 dashtype 2 front
}
set style fill solid 0.9 noborder
plot $data using 1:3:1:2:(0.6):($1 >= limit ? NaN : $3) with boxxyerror linetype 1 \
         title (judged ? 'within the limit' : 'cases'), \
     $data using 1:3:1:2:(0.6):($1 >= limit ? $3 : NaN) with boxxyerror linetype 2 \
         title (judged ? 'over it' : ''), \
     keyentry with lines linetype 7 dashtype 2 \
         title (judged ? sprintf('limit %.3g %s', limit, unit) : '') noenhanced
