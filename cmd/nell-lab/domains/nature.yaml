# Kinds from nature and culture. `nell-lab bench domains` judges them by WordNet.
categories:
  animal: {}
  fish:
    parent: animal
    seeds: [salmon, trout, cod, tuna, herring, carp, sharks, eels, catfish, mackerel, sardines, goldfish]
  insect:
    parent: animal
    seeds: [ants, bees, beetles, butterflies, wasps, moths, mosquitoes, termites, grasshoppers, dragonflies, cockroaches, fleas]
  reptile:
    parent: animal
    seeds: [snakes, lizards, turtles, crocodiles, alligators, tortoises, geckos, iguanas, cobras, chameleons, pythons, rattlesnakes]
  mineral:
    names: [mineral, ore]
    seeds: [quartz, feldspar, mica, gypsum, calcite, pyrite, olivine, talc, hematite, bauxite, garnet, magnetite]
  drug:
    names: [drug, medicine, medication]
    overlaps: [drink]
    seeds: [aspirin, penicillin, morphine, ibuprofen, cocaine, heroin, codeine, quinine, diazepam, amphetamine, paracetamol, methadone]
  drink:
    names: [drink, beverage]
    seeds: [beer, wine, tea, coffee, whisky, vodka, lemonade, cider, rum, orange juice, brandy, milk]
  spice:
    names: [spice, herb]
    seeds: [cinnamon, nutmeg, cloves, ginger, cumin, saffron, turmeric, basil, cardamom, thyme, oregano, paprika]
  dance:
    seeds: [waltz, tango, ballet, polka, samba, flamenco, foxtrot, rumba, minuet, mazurka, tap dance, jig]
  fabric:
    names: [fabric, cloth, textile]
    seeds: [silk, cotton, wool, linen, velvet, denim, satin, polyester, nylon, tweed, lace, muslin]
  academic_field:
    names: [field, discipline, science]
    seeds: [physics, chemistry, biology, economics, philosophy, mathematics, psychology, sociology, linguistics, geology, anthropology, computer science]
  emotion:
    names: [emotion, feeling]
    seeds: [anger, fear, joy, sadness, jealousy, disgust, shame, happiness, grief, envy, anxiety, guilt]
