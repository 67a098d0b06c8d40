# The median by kernlab's kqr: Rscript kqr.R FOLDER. exchange.py describes the files.
suppressPackageStartupMessages(library(kernlab))
folder <- commandArgs(trailingOnly = TRUE)[1]

read_matrix <- function(name) {
  input <- file(file.path(folder, name), "rb")
  on.exit(close(input))
  shape <- readBin(input, "integer", 2, size = 8, endian = "little")
  matrix(readBin(input, "double", prod(shape), endian = "little"), shape[1], byrow = TRUE)
}
x <- read_matrix("x.f64")
y <- read_matrix("y.f64")[, 1]

time <- system.time(
  model <- kqr(x, y, scaled = FALSE, tau = 0.5, C = 10, kpar = list(sigma = 0.1), fit = FALSE)
)
peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)

predictions <- as.vector(predict(model, read_matrix("x_test.f64")))
output <- file(file.path(folder, "predictions.f64"), "wb")
writeBin(c(length(predictions), 1L), output, size = 8, endian = "little")
writeBin(predictions, output, endian = "little")
close(output)
writeLines(
  sprintf(
    '{"fit_seconds": %f, "fit_cpu_seconds": %f, "fit_megabytes": %f}',
    time[["elapsed"]],
    time[["user.self"]] + time[["sys.self"]],
    as.numeric(gsub("\\D", "", peak)) * 1024 / 1e6
  ),
  file.path(folder, "figures.json")
)
