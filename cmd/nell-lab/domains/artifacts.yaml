# Things that people make. `nell-lab bench domains` judges them by WordNet.
categories:
  tool:
    overlaps: [weapon, utensil, machine]
    seeds: [hammer, screwdriver, chisel, pliers, wrench, shovel, drill, rake, crowbar, trowel, hoe, sickle]
  musical_instrument:
    names: [musical instrument, instrument]
    seeds: [piano, violin, guitar, flute, trumpet, cello, clarinet, harp, saxophone, banjo, trombone, accordion]
  vehicle:
    overlaps: [weapon, machine]
    seeds: [cars, buses, trucks, bicycles, motorcycles, helicopters, trams, ferries, canoes, taxis, vans, sleds]
  garment:
    names: [garment, clothing]
    seeds: [shirt, trousers, jacket, skirt, sweater, jeans, kimono, socks, gloves, scarf, cloak, blouse]
  weapon:
    seeds: [sword, rifle, spear, pistol, cannon, dagger, crossbow, grenade, missile, shotgun, machine gun, torpedo]
  furniture:
    seeds: [chairs, sofas, beds, desks, stools, benches, wardrobes, bookcases, cupboards, couches, armchairs, dressers]
  building:
    seeds: [castle, hospital, mosque, hotel, cathedral, skyscraper, barn, warehouse, cottage, palace, factory, museum]
  container:
    overlaps: [utensil]
    seeds: [bottles, boxes, jars, barrels, bags, baskets, buckets, crates, cans, sacks, flasks, vases]
  utensil:
    names: [utensil, kitchen utensil]
    seeds: [spoon, fork, chopsticks, ladle, frying pan, whisk, spatula, kettle, saucepan, wok, grater, sieve]
  machine:
    names: [machine, appliance, device]
    seeds: [washing machine, refrigerator, computer, printer, steam engine, pump, sewing machine, microwave oven, turbine, dishwasher, typewriter, vacuum cleaner]
  game:
    names: [game, board game, card game]
    seeds: [chess, poker, checkers, backgammon, Monopoly, dominoes, Scrabble, blackjack, bingo, roulette, billiards, hide and seek]
