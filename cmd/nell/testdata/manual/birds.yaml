categories:
  bird:
    seeds: [eagle, owl, penguin]
