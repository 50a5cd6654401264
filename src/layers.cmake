# The folders under src/, in the order of the tiers. Each is one CMake target, and may include base/
# and, transitively, what it USES. src/CMakeLists.txt builds from this list, and tests/layers.cmake
# checks the includes against it. COLD code takes little of a run's time, so it is optimised less.
layer(base LIBRARIES fmt::fmt ext::archive ext::magic ext::utf8proc Iconv::Iconv ICU::i18n ICU::uc
  OpenSSL::Crypto Threads::Threads ZLIB::ZLIB)
layer(base/random)
layer(base/store COLD LIBRARIES ext::zip nlohmann_json::nlohmann_json)

layer(data/table USES base/random base/store)
layer(data/io USES data/table LIBRARIES ext::hwy ext::pugixml ext::readstat ext::sqlite3 ext::pq)
layer(data/dataset USES data/table)
layer(data/events USES data/dataset data/io)

layer(math/nn USES base/random LIBRARIES ext::dnnl ext::hwy OpenMP::OpenMP_CXX)
layer(math/diffusion USES math/nn)
layer(math/metrics USES base/random LIBRARIES Boost::headers)
layer(math/survival USES math/metrics LIBRARIES Eigen3::Eigen)
layer(math/graphical USES base/random)
layer(math/noise LIBRARIES Boost::headers)

layer(models/encode USES data/dataset)
layer(models/encode/similarity USES models/encode math/nn)
layer(models/bayes USES models/encode)
layer(models/bayes/formats COLD USES models/bayes LIBRARIES ext::pugixml)
layer(models/bayes/learning USES models/bayes LIBRARIES Boost::headers)
layer(models/predict USES models/bayes math/metrics LIBRARIES ext::hwy OpenMP::OpenMP_CXX)
layer(models/predict/lifetime USES models/predict)
layer(models/predict/sql COLD USES models/predict)
layer(models/learn USES models/predict models/bayes/learning LIBRARIES ext::xgboost Eigen3::Eigen)
layer(models/learn/lifetime USES models/learn models/predict/lifetime math/survival)
layer(models/ledger USES data/io math/graphical math/noise)
layer(models/privacy COLD USES models/ledger)
layer(models/synth USES models/encode/similarity models/learn models/privacy math/diffusion
  LIBRARIES Boost::headers)

layer(analysis/screening USES models/encode/similarity math/metrics)
layer(analysis/screening/stays COLD USES analysis/screening math/survival)
layer(analysis/audit USES models/synth)
layer(analysis/study COLD USES models/learn models/synth)
layer(analysis/campaign USES models/predict)
layer(analysis/serving USES analysis/campaign data/io LIBRARIES ext::httplib)
layer(analysis/experiment COLD USES analysis/screening analysis/campaign models/learn)
layer(analysis/lifetime COLD USES analysis/screening/stays models/learn/lifetime data/events)

layer(jobs COLD USES data/events models/bayes/formats analysis/screening analysis/audit analysis/study
  analysis/experiment analysis/lifetime analysis/serving models/predict/sql)
layer(report COLD USES jobs)
layer(apps/cli COLD USES report LIBRARIES CLI11::CLI11)
layer(apps/python USES report)
