# Times grf's causal forest, with its defaults, on the visits of two arms of hillstrom.csv: FILE THREADS.
words <- commandArgs(trailingOnly = TRUE)
table <- read.csv(words[1], stringsAsFactors = TRUE)
columns <- model.matrix(~ . - 1, table[setdiff(names(table), c("treatment", "visit", "conversion", "spend"))])
offered <- as.integer(table$treatment != "No E-Mail")
seconds <- system.time(
  forest <- grf::causal_forest(columns, table$visit, offered, num.threads = as.integer(words[2]), seed = 0)
)[["elapsed"]]
top <- rank(-forest$predictions, ties.method = "first") <= 0.3 * nrow(table)
uplift <- mean(table$visit[top & offered == 1]) - mean(table$visit[top & offered == 0])
cat(sprintf('{"seconds": %f, "top_30": %f, "version": "grf %s"}\n', seconds, uplift, packageVersion("grf")))
