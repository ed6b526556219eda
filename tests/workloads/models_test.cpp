#include "tests/support/helpers.hpp"
#include "workloads/models/model_shape.hpp"
#include "workloads/readers/requests.hpp"

namespace rackcast::test {

TEST_CASE("built-in models have their published sizes") {
  const auto [id, billions] = GENERATE(table<std::string, double>({{"llama-2-7b", 6.74},
                                                                   {"llama-3-8b", 8.03},
                                                                   {"llama-3-70b", 70.6},
                                                                   {"llama-3-405b", 405.9},
                                                                   {"qwen-3-32b", 32.8},
                                                                   {"qwen-3-235b-a22b", 235},
                                                                   {"mixtral-8x22b", 141},
                                                                   {"gpt-oss-120b", 117},
                                                                   {"gpt-3-175b", 175}}));
  CHECK(built_in_models().at(id).weights() / 1e9 == Approx(billions).epsilon(0.005));
}

TEST_CASE("a config.json is read in the spellings of its family") {
  const auto [text, billions] = GENERATE(table<std::string, double>(
      {{R"({"n_layer": 48, "n_embd": 1600, "n_head": 25, "n_inner": null, "vocab_size": 50257, "tie_word_embeddings": true})",
        1.557},
       {R"({"num_hidden_layers": 32, "hidden_size": 4096, "num_attention_heads": 32, "num_key_value_heads": 8,
           "intermediate_size": 14336, "hidden_act": "silu", "vocab_size": 32000})",
        7.24},
       {R"({"model_type": "gemma", "num_hidden_layers": 28, "hidden_size": 3072, "num_attention_heads": 16, "head_dim": 256,
           "intermediate_size": 24576, "hidden_act": "gelu", "vocab_size": 256000})",
        8.54},
       {R"({"text_config": {"num_hidden_layers": 48, "hidden_size": 2048, "num_attention_heads": 32, "num_key_value_heads": 4,
           "head_dim": 128, "intermediate_size": 6144, "moe_intermediate_size": 768, "num_experts": 128,
           "num_experts_per_tok": 8, "hidden_act": "silu", "vocab_size": 151936}})",
        30.5}}));
  CHECK(parse_model_config(text, "config.json").weights() / 1e9 == Approx(billions).epsilon(0.005));
}

TEST_CASE("a design that is not modelled is refused, not guessed at") {
  CHECK_THROWS_WITH(parse_model_config(R"({"kv_lora_rank": 512})", "c.json"), Contains("c.json: kv_lora_rank: latent"));
  CHECK_THROWS_WITH(parse_model_config(R"({"hybrid_override_pattern": "M-M"})", "c.json"), Contains("state-space"));
  CHECK_THROWS_WITH(parse_model_config(R"({"depths": [3, 4]})", "c.json"), Contains("of a language model"));
}

TEST_CASE("requests are read as CSV or as JSON lines, and put in order") {
  const Folder folder;
  const auto file = folder.write(
      "requests", GENERATE(as<std::string>(),
                           "TIMESTAMP,ContextTokens,GeneratedTokens\n2023-11-16 18:15:49.1805900,396,109\n2023-11-16 "
                           "18:15:46.6805900,374,44\n",
                           "time;Input tokens;Output tokens\r\n7,5;374;44\r\n;;\r\n10;396;109\r\n",
                           (R"({"timestamp": 500, "input_length": 374, "output_length": 44, "hash_ids": [0]})"
                            "\n"
                            R"({"timestamp": 3000, "input_length": 396, "output_length": 109})")));
  const auto requests = read_requests(file, 2);
  REQUIRE(requests.size() == 2);
  CHECK(requests[1].arrival.value() == Approx(1.25));
  CHECK(requests[1].input_tokens == 396);
  CHECK(requests[0].output_tokens == 44);
}

TEST_CASE("a fault among requests names its line") {
  const Folder folder;
  CHECK_THROWS_WITH(read_requests(folder.write("r.csv", "time,input_tokens,output_tokens\n0,1,1\n1,-4,1\n")),
                    Contains("r.csv: line 3, column input_tokens"));
  CHECK_THROWS_WITH(read_requests(folder.write("r.csv", "time,input_tokens,output_tokens\n#REF!,1,1\n")),
                    Contains("line 2, column time"));
  CHECK_THROWS_WITH(read_requests(folder.write("r.csv", "time,input_tokens\n0,1\n")),
                    Contains("no column output_tokens"));
  CHECK_THROWS_WITH(read_requests(folder.write("r.csv", "time,input_tokens,output_tokens\n0,1,1\n")),
                    Contains("no rate"));
}

TEST_CASE("the published request traces are read whole") {
  const auto folder = reference_data("data/traces/requests");
  if (!folder) return;
  CHECK(read_requests(*folder / "azure-conversation.csv.gz").size() == 19'366);
  CHECK(read_requests(*folder / "mooncake.jsonl.gz").size() == 12'031);
}

}  // namespace rackcast::test
