# Rows: rest length, growth over the growth allowed, and 0 for a sound edge, 1 for a torn one, 2 for
# the limit. Each edge has a limit of its own, which only this share puts on one line.
stats $data using (column(3) == 1) nooutput name "TORN"
set xlabel "Edge length at rest (cm)"
set ylabel "Growth (times what the edge is allowed)"
set xrange [0:*]
set yrange [0:*]
set offsets 0, 0, graph 0.05, 0
set grid
set key above horizontal
plot $data using 1:(column(3) == 0 ? column(2) : NaN) with points lt 1 pt 7 ps 0.35 \
         title "sound edge", \
     $data using 1:(column(3) == 1 ? column(2) : NaN) with points lt 2 pt 2 ps 0.8 \
         title (TORN_max > 0 ? "torn edge" : "torn edge (none)"), \
     $data using 1:(column(3) == 2 ? column(2) : NaN) with lines lc rgb "#222222" lw 2 dt 2 \
         title "tear limit"
