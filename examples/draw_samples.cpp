// Prints random samples as CSV, to try the program on:
//
//   example_draw_samples theorem2 340 > noise.csv   for  squasher fast-forward noise.csv
//   example_draw_samples images 500 > images.csv    for  squasher train cnn images.csv --image 6x6 -o network.json

#include <iostream>
#include <string>
#include <vector>

#include "squasher/io/samples.hpp"
#include "squasher/learning/generators.hpp"
#include "squasher/networks/convert.hpp"

int main(int argc, char** argv) {
  using namespace squasher;

  std::vector<std::string> arguments = {"theorem2", "10", "0"};
  for (int i = 1; i < argc && i <= 3; ++i) arguments[i - 1] = argv[i];
  try {
    const std::size_t count = std::stoul(arguments[1]);
    RandomStream random(std::stoull(arguments[2]));
    if (count == 0 || count > 1'000'000) throw InputError("the count is out of range");
    if (arguments[0] == "theorem2") {
      std::cout << to_csv(draw_theorem2_samples(count, 1, random), 1);
    } else if (arguments[0] == "images") {
      const LabelledImages drawn = draw_images(contrast_distribution(), count, random);
      std::cout << to_csv(convert<Exact>(drawn.samples), drawn.samples.image.pixels());
      std::cerr << "Bayes risk on these images: " << drawn.approx_bayes_risk() << '\n';
    } else {
      throw InputError("no such distribution");
    }
  } catch (const std::logic_error&) {
    std::cerr << "usage: draw_samples theorem2|images [COUNT from 1 to 1000000] [SEED]\n";
    return 2;
  }
}
