#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

bool report_open(report *out, const char *csv_path, int64_t expected_rows) {
    *out = (report){.file = {.option = "--csv", .path = csv_path}, .expected_rows = expected_rows};
    if (csv_path && output_file_check(&out->file, NULL, 0))
        out->csv = output_file_open(&out->file);
    if (out->csv)
        fputs("routine,precision,n,batch,time_us,gflop_per_s,gb_per_s,floor_us,peer_us,peer,fixed_us,"
              "error_ratio,device\n",
              out->csv);
    return out->csv || !csv_path;
}

bool report_close(report *out) {
    return !out->csv || output_file_close(&out->file, out->csv);
}

void add_note(measurement *result, const char *format, ...) {
    char note[sizeof result->notes];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    const size_t used = strlen(result->notes), room = sizeof result->notes - used;
    if (snprintf(result->notes + used, room, "%s%s", used ? "; " : "  ", note) >= (int)room)
        memcpy(result->notes + sizeof result->notes - sizeof "...", "...", sizeof "...");
}

void report_ceilings(const machine *bench, const bench_precision *precision, double flops_per_us) {
    printf("%s: copy %.0f GB/s, large %sgemm %.0f GFLOP/s\n", bench->name, bench->copy_bytes_per_us / 1e3,
           precision->letter, flops_per_us / 1e3);
}

void report_heading(const machine *bench, const bench_precision *precision, double flops_per_us) {
    report_ceilings(bench, precision, flops_per_us);
    printf("%-9s %-27s %8s %9s %11s %8s %7s %9s %5s %11s %8s %6s\n", "case", "routine", "n", "batch",
           "time/us", "GFLOP/s", "GB/s", "floor/us", "eff.", "vendor/us", "speed-up", "error");
    fflush(stdout);
}

void report_row(report *out, const machine *bench, const bench_precision *precision, double flops_per_us,
                const row_label *label, const measurement *result) {
    char progress[48];
    snprintf(progress, sizeof progress, "%" PRId64 "/%" PRId64, ++out->rows, out->expected_rows);
    printf("%-9s %s%-26s %8d %9" PRId64, progress, precision->letter, label->routine, label->n, label->batch);
    if (result->failure) {
        printf("  %s: %s\n", result->is_refused ? "refused" : "NOT RUN", result->failure);
        fflush(stdout);
        return;
    }
    if (bench->only_checks) {
        printf("  error %.2f%s%s\n", result->error_ratio, result->is_right ? "" : "  WRONG", result->notes);
        fflush(stdout);
        return;
    }
    const double floor_us = fmax(result->bytes / bench->copy_bytes_per_us, result->flops / flops_per_us);
    const double gflops = result->flops / result->time_us / 1e3,
                 gigabytes = result->bytes / result->time_us / 1e3;
    char peer_us[32] = "", speed_up[32] = "-", fixed_us[32] = "";
    if (result->fixed_us > 0)
        snprintf(fixed_us, sizeof fixed_us, "%.2f", result->fixed_us);
    if (result->peer) {
        snprintf(peer_us, sizeof peer_us, "%.2f", result->peer_us);
        snprintf(speed_up, sizeof speed_up, "%.2fx", result->peer_us / result->time_us);
    }
    printf(" %11.2f %8.1f %7.1f %9.2f %4.0f%% %11s %8s %6.2f%s", result->time_us, gflops, gigabytes, floor_us,
           100 * floor_us / result->time_us, result->peer ? peer_us : "-", speed_up, result->error_ratio,
           result->is_right ? "" : "  WRONG");
    puts(result->notes);
    fflush(stdout);
    /* The time of a wrong result must not be scored. */
    if (!out->csv || !result->is_right)
        return;
    fprintf(out->csv, "%s,%s,%d,%" PRId64 ",%.2f,%.1f,%.1f,%.6g,%s,%s,%s,%.3g,\"%s\"\n", label->routine,
            precision->letter, label->n, label->batch, result->time_us, gflops, gigabytes, floor_us, peer_us,
            result->peer ? result->peer : "", fixed_us, result->error_ratio, bench->name);
    fflush(out->csv);
}

void report_call_heading(const machine *bench) {
    printf("%s: microseconds for a call on one block, in a loop of %d.\n", bench->name, SINGLE_CALLS);
    if (!bench->is_gpu) {
        printf("This is the host back end, so there is no kernel to compare it with.\n%-27s %8s %8s\n",
               "routine", "n", "call");
        return;
    }
    printf("%36s %26s   %26s\n", "", "host time, back to back", "each with a sync");
    printf("%-27s %8s %8s %8s %8s   %8s %8s %8s\n", "routine", "n", "call", "empty", "more", "call", "empty",
           "more");
}

void report_call(const machine *bench, const bench_precision *precision, const bench_case *which,
                 const measurement *result) {
    printf("%s%-26s %8d", precision->letter, which->variant->name, which->n);
    if (result->failure) {
        printf("  NOT RUN: %s\n", result->failure);
        return;
    }
    printf(" %8.2f", result->time_us);
    if (bench->is_gpu)
        printf(" %8.2f %+8.2f   %8.2f %8.2f %+8.2f", result->single.empty_us,
               result->time_us - result->single.empty_us, result->single.synced_us,
               result->single.empty_synced_us, result->single.synced_us - result->single.empty_synced_us);
    puts(result->is_right ? "" : "  WRONG");
    fflush(stdout);
}
