# NELL's built-in general ontology. Copy it to start your own: docs/ontology.md explains the keys.
# Categories that are not ancestor and descendant exclude each other, unless `overlaps` says otherwise.
# The seeds were written by a language model, from general knowledge.
categories:
  # Places
  place:
    description: Somewhere on Earth
  continent:
    description: One of the Earth's great land masses
    parent: place
    seeds: [Africa, Antarctica, Asia, Europe, North America, South America]
  country:
    description: A sovereign state
    parent: place
    names: [country, nation, sovereign state]
    seeds: [Italy, Germany, Argentina, Nigeria, Vietnam, Sweden, Portugal, Ethiopia, Colombia, Indonesia, Finland, Morocco, Pakistan, Austria]
    patterns: [countries such as _, the government of _]
  state_or_province:
    description: A first-level division of a country
    parent: place
    names: [state, province]
    seeds: [California, Arizona, Manitoba, Nova Scotia, New South Wales, Saxony, Tamil Nadu, Maharashtra, Guangdong, Yunnan, Lombardy, Pennsylvania]
    patterns: [the governor of _]
  city:
    description: A city or town
    parent: place
    names: [city, town]
    seeds: [Rome, Berlin, Vienna, Lisbon, Buenos Aires, Hanoi, Stockholm, Los Angeles, Shanghai, Montreal, Glasgow, Jakarta, Helsinki, Marseille]
    patterns: [cities such as _, the mayor of _]
  island:
    description: An island
    parent: place
    overlaps: [country, state_or_province]
    seeds: [Sumatra, Borneo, Crete, Honshu, Sardinia, Corsica, Luzon, Tenerife, Maui, Baffin Island, Hispaniola, Sulawesi]
    patterns: [the island of _]
  mountain:
    description: A single peak, or a volcano
    parent: place
    names: [mountain, peak, volcano]
    seeds: [Mount Everest, Mont Blanc, Matterhorn, Aconcagua, Mount Fuji, Kilimanjaro, Ben Nevis, Mount Etna, Kangchenjunga, Mount Rainier, Mount Elbrus]
    patterns: [the summit of _]
  mountain_range:
    description: A chain of mountains
    parent: place
    seeds: [Alps, Andes, Himalayas, Pyrenees, Rocky Mountains, Carpathians, Apennines, Atlas Mountains, Karakoram, Hindu Kush, Ural Mountains]
  desert:
    description: A desert
    parent: place
    seeds: [Sahara, Gobi Desert, Kalahari, Atacama Desert, Mojave Desert, Namib, Thar Desert, Sonoran Desert, Negev, Taklamakan Desert]
  national_park:
    description: A national park
    parent: place
    seeds: [Yellowstone National Park, Yosemite National Park, Kruger National Park, Banff National Park, Serengeti National Park, Kakadu National Park, Zion National Park, Everglades National Park, Jasper National Park, Acadia National Park]
  body_of_water:
    description: A river, lake or sea
    parent: place
  river:
    description: A river
    parent: body_of_water
    names: [river, tributary]
    seeds: [Thames, Zambezi, Yangtze, Tiber, Vistula, Orinoco, Tigris, Dnieper, Tagus, Indus, Missouri River, Ebro]
    patterns: [rivers such as _, a tributary of the _]
  lake:
    description: A lake
    parent: body_of_water
    seeds: [Lake Victoria, Lake Superior, Lake Baikal, Lake Titicaca, Lake Geneva, Lake Erie, Loch Ness, Lake Tanganyika, Lake Balaton, Lake Como, Lake Tahoe]
  sea:
    description: A sea or ocean
    parent: body_of_water
    names: [sea, ocean]
    seeds: [Pacific Ocean, Atlantic Ocean, Indian Ocean, Mediterranean Sea, Baltic Sea, Black Sea, Red Sea, North Sea, Caribbean Sea, Adriatic Sea, South China Sea]
  structure:
    description: Something built
    parent: place
  airport:
    description: An airport
    parent: structure
    seeds: [Heathrow Airport, Gatwick Airport, Frankfurt Airport, Charles de Gaulle Airport, Haneda Airport, Changi Airport, Los Angeles International Airport, O'Hare International Airport, Dubai International Airport, LaGuardia Airport]
  bridge:
    description: A bridge
    parent: structure
    seeds: [Golden Gate Bridge, Brooklyn Bridge, Tower Bridge, Sydney Harbour Bridge, Charles Bridge, Ponte Vecchio, Forth Bridge, Rialto Bridge, Pont Neuf, Millau Viaduct]
  museum:
    description: A museum or art gallery
    parent: structure
    overlaps: [organization]
    names: [museum, art gallery]
    seeds: [Louvre, British Museum, Rijksmuseum, Uffizi, Metropolitan Museum of Art, Hermitage Museum, Tate Modern, Museum of Modern Art, Musée d'Orsay, Van Gogh Museum]
  stadium:
    description: A sports ground
    parent: structure
    names: [stadium, arena, ballpark]
    seeds: [Wembley Stadium, Camp Nou, Anfield, Fenway Park, Wrigley Field, Madison Square Garden, Maracanã, Lambeau Field, Dodger Stadium, Melbourne Cricket Ground]

  # People
  person:
    description: A real person, who may have several callings
    overlaps: [person]
  politician:
    description: Someone who has held or sought public office
    parent: person
    names: [politician, prime minister, senator, statesman]
    seeds: [Abraham Lincoln, Bill Clinton, Helmut Kohl, François Mitterrand, Jawaharlal Nehru, David Cameron, Richard Nixon, Justin Trudeau, Golda Meir, Konrad Adenauer, Shinzo Abe, Clement Attlee]
  monarch:
    description: A king, queen or emperor
    parent: person
    names: [monarch, king, queen, emperor]
    seeds: [Henry VIII, Queen Victoria, Louis XIV, Charlemagne, Elizabeth II, Catherine the Great, Hirohito, George III, Haile Selassie, Peter the Great]
    patterns: [the reign of _]
  athlete:
    description: Someone known for playing a sport
    parent: person
    names: [athlete, footballer, player, sprinter, swimmer, boxer]
    seeds: [Usain Bolt, Pelé, Rafael Nadal, Muhammad Ali, LeBron James, Diego Maradona, Michael Phelps, Steffi Graf, Sachin Tendulkar, Cristiano Ronaldo, Jack Nicklaus, Willie Mays]
  scientist:
    description: A scientist or mathematician
    parent: person
    names: [scientist, physicist, chemist, biologist, mathematician, astronomer]
    seeds: [Albert Einstein, Marie Curie, Isaac Newton, Charles Darwin, Niels Bohr, Louis Pasteur, Michael Faraday, Max Planck, Dmitri Mendeleev, Gregor Mendel, Enrico Fermi, Johannes Kepler]
  philosopher:
    description: A philosopher
    parent: person
    seeds: [Plato, Aristotle, Immanuel Kant, David Hume, Friedrich Nietzsche, René Descartes, Socrates, John Locke, Baruch Spinoza, Ludwig Wittgenstein, Confucius]
  writer:
    description: A novelist, poet or playwright
    parent: person
    names: [writer, novelist, poet, playwright, author]
    seeds: [Jane Austen, Charles Dickens, Leo Tolstoy, Mark Twain, Virginia Woolf, Ernest Hemingway, Franz Kafka, Victor Hugo, Chinua Achebe, Toni Morrison, George Orwell, Emily Dickinson]
    patterns: [a novel by _]
  painter:
    description: A painter or sculptor
    parent: person
    names: [painter, sculptor]
    seeds: [Pablo Picasso, Claude Monet, Rembrandt, Vincent van Gogh, Frida Kahlo, Henri Matisse, Salvador Dalí, Caravaggio, Paul Cézanne, Edvard Munch, Johannes Vermeer]
    patterns: [paintings by _]
  musician:
    description: A singer or instrumentalist
    parent: person
    names: [musician, singer, guitarist, pianist]
    seeds: [Bob Dylan, Elvis Presley, Aretha Franklin, Miles Davis, Jimi Hendrix, John Lennon, Bob Marley, Louis Armstrong, Freddie Mercury, Ella Fitzgerald, Eric Clapton]
  composer:
    description: A writer of music
    parent: musician
    seeds: [Johann Sebastian Bach, Wolfgang Amadeus Mozart, Ludwig van Beethoven, Giuseppe Verdi, Frédéric Chopin, Igor Stravinsky, Claude Debussy, Richard Wagner, Johannes Brahms, Jean Sibelius, Gustav Mahler]
  actor:
    description: A film or stage actor
    parent: person
    names: [actor, actress]
    seeds: [Meryl Streep, Tom Hanks, Marlon Brando, Audrey Hepburn, Denzel Washington, Cate Blanchett, Humphrey Bogart, Al Pacino, Ingrid Bergman, Morgan Freeman, Sophia Loren]
  film_director:
    description: A director of films
    parent: person
    names: [film director, filmmaker]
    seeds: [Alfred Hitchcock, Steven Spielberg, Stanley Kubrick, Akira Kurosawa, Martin Scorsese, Federico Fellini, Ingmar Bergman, Ridley Scott, Francis Ford Coppola, Satyajit Ray]
  profession:
    description: A kind of work that people do
    names: [profession, occupation]
    seeds: [dentist, plumber, electrician, pharmacist, librarian, surgeon, baker, blacksmith, translator, veterinarian, firefighter, midwife]

  # Organisations
  organization:
    description: A body of people with a shared purpose
    names: [organization, organisation]
  company:
    description: A business
    parent: organization
    names: [company, corporation, firm, manufacturer]
    seeds: [Google, Samsung, Nestlé, Philips, Walmart, General Electric, Nintendo, IKEA, Hitachi, ExxonMobil, Ericsson, Procter & Gamble]
    patterns: [companies such as _, a subsidiary of _]
  airline:
    description: A company that flies passengers or freight
    parent: company
    seeds: [Lufthansa, Qantas, Air France, British Airways, KLM, Ryanair, Delta Air Lines, Cathay Pacific, Aeroflot, Air Canada, Finnair]
  car_maker:
    description: A company that makes cars
    parent: company
    names: [car maker, automaker, car manufacturer, automobile manufacturer]
    seeds: [Volkswagen, Honda, BMW, Nissan, Renault, Fiat, Peugeot, Volvo, Mazda, Porsche, Audi]
  bank:
    description: A commercial bank
    parent: company
    seeds: [HSBC, Barclays, Deutsche Bank, Citibank, Wells Fargo, BNP Paribas, JPMorgan Chase, Bank of America, UBS, Goldman Sachs]
  newspaper:
    description: A newspaper
    parent: organization
    overlaps: [company]
    seeds: [New York Times, Washington Post, Le Monde, Wall Street Journal, Daily Telegraph, El País, Financial Times, Chicago Tribune, Asahi Shimbun, Corriere della Sera]
  university:
    description: A university
    parent: organization
    seeds: [University of Cambridge, Princeton University, Columbia University, University of Tokyo, University of Edinburgh, Massachusetts Institute of Technology, University of Melbourne, Peking University, Uppsala University, University of Bologna, Johns Hopkins University]
    patterns: [a professor at _]
  political_party:
    description: A political party
    parent: organization
    seeds: [Labour Party, Conservative Party, Democratic Party, Republican Party, African National Congress, Indian National Congress, Bharatiya Janata Party, Christian Democratic Union, Sinn Féin, Kuomintang, Scottish National Party]
  international_organization:
    description: A body whose members are countries
    parent: organization
    names: [international organization, international organisation, intergovernmental organization]
    seeds: [United Nations, NATO, European Union, World Health Organization, UNESCO, African Union, OPEC, ASEAN, World Trade Organization, International Monetary Fund, Arab League]
  band:
    description: A group of musicians
    parent: organization
    names: [band, rock band]
    seeds: [Beatles, Rolling Stones, Led Zeppelin, Pink Floyd, ABBA, U2, Radiohead, Metallica, Fleetwood Mac, Coldplay, Beach Boys]

  # Sport
  sports_team:
    description: A team or club
    parent: organization
    names: [team, club, football club]
    seeds: [Boston Celtics, FC Barcelona, AC Milan, Boston Red Sox, Pittsburgh Steelers, Toronto Maple Leafs, Chicago Cubs, Borussia Dortmund, Golden State Warriors, Detroit Red Wings, Tottenham Hotspur, Denver Broncos]
  sports_league:
    description: A league in which teams compete
    parent: organization
    names: [league, sports league]
    seeds: [National Basketball Association, Major League Soccer, Ligue 1, Eredivisie, Indian Premier League, Canadian Football League, Australian Football League, WNBA, Primeira Liga, Nippon Professional Baseball]
  sport:
    description: A sport
    seeds: [soccer, handball, table tennis, swimming, rowing, judo, water polo, field hockey, archery, gymnastics, lacrosse, softball]
    patterns: [sports such as _]

  # Nature
  organism:
    description: A kind of living thing
  animal:
    description: A kind of animal
    parent: organism
  mammal:
    description: A kind of mammal
    parent: animal
    overlaps: [meat]
    seeds: [giraffe, zebra, leopard, chimpanzee, dolphin, kangaroo, badger, camel, hedgehog, bison, walrus, gorilla]
    patterns: [mammals such as _]
  bird:
    description: A kind of bird
    parent: animal
    overlaps: [meat]
    seeds: [flamingo, pelican, woodpecker, ostrich, albatross, vulture, stork, hummingbird, kingfisher, puffin, magpie, toucan]
    patterns: [birds such as _]
  fish:
    description: A kind of fish
    parent: animal
    overlaps: [meat]
    seeds: [salmon, trout, tuna, cod, herring, carp, mackerel, sardine, catfish, haddock, sturgeon, halibut]
  reptile:
    description: A kind of reptile
    parent: animal
    seeds: [crocodile, alligator, iguana, gecko, tortoise, chameleon, rattlesnake, cobra, turtle, lizard]
  insect:
    description: A kind of insect
    parent: animal
    seeds: [ant, bee, wasp, butterfly, moth, mosquito, dragonfly, grasshopper, termite, cockroach, aphid]
  plant:
    description: A kind of plant
    parent: organism
    overlaps: [fruit, vegetable, grain, spice]
    names: [plant, shrub]
    seeds: [ivy, moss, nettle, thistle, clover, cactus, bracken, mistletoe, gorse, papyrus]
  tree:
    description: A kind of tree
    parent: plant
    seeds: [maple, beech, spruce, willow, elm, cedar, poplar, larch, baobab, fir, alder]
  flower:
    description: A plant known for its flowers
    parent: plant
    seeds: [tulip, daffodil, sunflower, carnation, chrysanthemum, peony, dahlia, marigold, crocus, geranium]

  # Food
  food:
    description: Something that people eat
  fruit:
    description: An edible fruit
    parent: food
    overlaps: [vegetable]
    seeds: [banana, mango, pear, peach, strawberry, pineapple, apricot, plum, papaya, grape, watermelon]
    patterns: [fruits such as _]
  vegetable:
    description: A vegetable
    parent: food
    seeds: [carrot, cabbage, onion, spinach, broccoli, lettuce, cauliflower, leek, turnip, celery, asparagus]
  grain:
    description: A cereal crop
    parent: food
    names: [grain, cereal]
    seeds: [rice, maize, oats, rye, millet, sorghum, buckwheat, quinoa, teff, triticale]
  spice:
    description: A spice or herb
    parent: food
    names: [spice, herb]
    seeds: [cinnamon, cumin, nutmeg, turmeric, saffron, cardamom, oregano, thyme, coriander, paprika]
  meat:
    description: Meat or seafood
    parent: food
    names: [meat, seafood]
    seeds: [pork, mutton, veal, venison, bacon, ham, salami, chorizo, prosciutto, pastrami]
  cheese:
    description: A kind of cheese
    parent: food
    seeds: [mozzarella, feta, ricotta, Parmesan, Camembert, Roquefort, Gorgonzola, halloumi, mascarpone, Manchego]
  dish:
    description: A prepared dish
    parent: food
    seeds: [sushi, paella, risotto, lasagne, goulash, falafel, moussaka, biryani, ramen, borscht, ceviche]
  beverage:
    description: Something that people drink
    names: [beverage, drink]
    overlaps: [food]
    seeds: [tea, coffee, beer, wine, cider, lemonade, vodka, whisky, rum, brandy, orange juice]

  # Health
  disease:
    description: A disease or disorder
    names: [disease, illness, disorder, infection]
    seeds: [typhoid, polio, hepatitis, rabies, epilepsy, leprosy, tetanus, mumps, meningitis, diphtheria, yellow fever, syphilis]
    patterns: [diseases such as _, diagnosed with _]
  symptom:
    description: A sign of illness
    overlaps: [disease]
    seeds: [fever, headache, nausea, cough, fatigue, vomiting, dizziness, rash, diarrhea, sore throat, jaundice]
  drug:
    description: A medicine
    names: [drug, medication, antibiotic]
    overlaps: [chemical]
    seeds: [aspirin, penicillin, ibuprofen, paracetamol, morphine, metformin, warfarin, amoxicillin, quinine, diazepam, streptomycin]
  body_part:
    description: A part of the body
    names: [body part, organ, bone, gland]
    seeds: [spleen, bladder, elbow, wrist, femur, thyroid, retina, esophagus, gallbladder, pelvis, larynx]

  # Science
  chemical:
    description: A chemical substance
  chemical_element:
    description: An element of the periodic table
    parent: chemical
    names: [element, chemical element]
    seeds: [carbon, nitrogen, neon, argon, phosphorus, silicon, iodine, fluorine, boron, bromine, xenon]
  metal:
    description: A metallic element
    parent: chemical_element
    seeds: [iron, copper, aluminium, titanium, platinum, magnesium, tungsten, cobalt, chromium, lithium, potassium]
    patterns: [metals such as _]
  chemical_compound:
    description: A compound of several elements
    parent: chemical
    names: [compound, chemical compound]
    seeds: [carbon dioxide, ammonia, methane, ethanol, sulfuric acid, sodium chloride, benzene, glucose, acetone, hydrogen peroxide]
  mineral:
    description: A mineral or gemstone
    names: [mineral, gemstone]
    overlaps: [chemical]
    seeds: [quartz, feldspar, mica, calcite, gypsum, pyrite, hematite, talc, magnetite, olivine, topaz]
  celestial_body:
    description: A planet, moon or other body in space
    names: [celestial body, planet, dwarf planet, moon, asteroid]
    seeds: [Mars, Jupiter, Saturn, Venus, Neptune, Uranus, Pluto, Ganymede, Enceladus, Makemake]
  academic_field:
    description: A branch of learning
    names: [academic field, discipline, science]
    seeds: [physics, chemistry, biology, mathematics, economics, geology, astronomy, linguistics, sociology, psychology, archaeology]
  programming_language:
    description: A language for writing programs
    seeds: [JavaScript, Fortran, COBOL, Perl, PHP, Haskell, Lisp, Prolog, Kotlin, Smalltalk, TypeScript]

  # Arts and culture
  creative_work:
    description: A book, film or other work, whose adaptations often share its title
    overlaps: [creative_work]
  book:
    description: A book
    parent: creative_work
    names: [book, novel]
    seeds: [Pride and Prejudice, War and Peace, Moby-Dick, Don Quixote, Jane Eyre, Anna Karenina, Great Expectations, Madame Bovary, Things Fall Apart, Middlemarch, Wuthering Heights]
  film:
    description: A film
    parent: creative_work
    names: [film, movie]
    seeds: [Citizen Kane, Pulp Fiction, Seven Samurai, Blade Runner, Taxi Driver, Apocalypse Now, Rear Window, Schindler's List, La Dolce Vita, Goodfellas, Toy Story]
  musical_instrument:
    description: A musical instrument
    names: [musical instrument, instrument]
    seeds: [piano, violin, guitar, flute, trumpet, cello, clarinet, saxophone, harp, oboe, trombone, sitar]
  music_genre:
    description: A style of music
    names: [music genre, musical style]
    seeds: [jazz, blues, reggae, hip hop, punk rock, techno, bluegrass, flamenco, bossa nova, ska, disco]
  award:
    description: A prize or honour
    names: [award, prize]
    seeds: [Nobel Prize, Pulitzer Prize, Booker Prize, Academy Award, Grammy Award, Fields Medal, Turing Award, Palme d'Or, Ballon d'Or, Tony Award]
  language:
    description: A human language
    seeds: [Bengali, Telugu, Yoruba, Amharic, Tagalog, Quechua, Afrikaans, Cantonese, Marathi, Yiddish, Pashto, Italian, German]
    patterns: [translated into _]
  religion:
    description: A religion, or a branch of one
    names: [religion, faith]
    seeds: [Christianity, Islam, Hinduism, Buddhism, Zoroastrianism, Protestantism, Lutheranism, Anglicanism, Sunni Islam, Mormonism]
  currency:
    description: A unit of money
    seeds: [pound sterling, Swiss franc, US dollar, renminbi, rupiah, naira, forint, zloty, ringgit, hryvnia, shekel]

relations:
  # Places
  city_in_country:
    description: The city is in the country
    domain: city
    range: country
    functional: true
    names: [city in, town in, located in]
    seeds: [[Naples, Italy], [Munich, Germany], [Porto, Portugal], [Gothenburg, Sweden], [Marseille, France], [Shanghai, China], [Montreal, Canada], [Kyoto, Japan], [Lagos, Nigeria], [Salzburg, Austria], [Medellín, Colombia], [Seville, Spain]]
    patterns: [arg1 is a city in arg2]
  capital_of:
    description: The city is the country's capital
    parent: city_in_country
    inverse: has_capital
    functional: true
    inverse_functional: true
    names: [capital]
    seeds: [[Rome, Italy], [Berlin, Germany], [Vienna, Austria], [Lisbon, Portugal], [Buenos Aires, Argentina], [Hanoi, Vietnam], [Stockholm, Sweden], [Helsinki, Finland], [Abuja, Nigeria], [Addis Ababa, Ethiopia], [Bogotá, Colombia], [Rabat, Morocco]]
    patterns: [arg1 is the capital of arg2]
  city_in_state:
    description: The city is in the state or province
    domain: city
    range: state_or_province
    functional: true
    names: [city in, town in, located in]
    seeds: [[Los Angeles, California], [Tucson, Arizona], [Winnipeg, Manitoba], [Sydney, New South Wales], [Dresden, Saxony], [Chennai, Tamil Nadu], [Pune, Maharashtra], [Shenzhen, Guangdong], [Kunming, Yunnan], [Pittsburgh, Pennsylvania], [Bergamo, Lombardy]]
  state_in_country:
    description: The state or province is part of the country
    domain: state_or_province
    range: country
    functional: true
    names: [state of, province of, state in, province in]
    seeds: [[California, United States], [Arizona, United States], [Manitoba, Canada], [Nova Scotia, Canada], [New South Wales, Australia], [Saxony, Germany], [Tamil Nadu, India], [Guangdong, China], [Lombardy, Italy], [Jalisco, Mexico]]
  country_in_continent:
    description: The country lies, at least in part, on the continent
    domain: country
    range: continent
    names: [country in, located in]
    seeds: [[Italy, Europe], [Germany, Europe], [Sweden, Europe], [Argentina, South America], [Colombia, South America], [Nigeria, Africa], [Ethiopia, Africa], [Morocco, Africa], [Vietnam, Asia], [Pakistan, Asia], [Mexico, North America]]
    patterns: [arg1 is a country in arg2]
  country_borders:
    description: The two countries share a land border
    domain: country
    range: country
    symmetric: true
    names: [border, bordered by, neighbour, neighbor]
    seeds: [[Italy, Austria], [Germany, Denmark], [Portugal, Spain], [Argentina, Uruguay], [Vietnam, Laos], [Sweden, Finland], [Nigeria, Cameroon], [Colombia, Venezuela], [Morocco, Algeria], [Pakistan, Iran], [Ethiopia, Somalia]]
    patterns: [arg1 borders arg2]
  official_language:
    description: The language is official in the country
    domain: country
    range: language
    names: [official language, national language]
    seeds: [[Italy, Italian], [Germany, German], [Austria, German], [Bangladesh, Bengali], [Ethiopia, Amharic], [Afghanistan, Pashto], [Colombia, Spanish], [Morocco, Arabic], [Finland, Finnish], [Angola, Portuguese], [Senegal, French]]
    patterns: [arg2 is the official language of arg1]
  country_currency:
    description: The country uses the currency
    domain: country
    range: currency
    functional: true
    names: [currency]
    seeds: [[Italy, euro], [Germany, euro], [Switzerland, Swiss franc], [China, renminbi], [Indonesia, rupiah], [Nigeria, naira], [Hungary, forint], [Malaysia, ringgit], [Ukraine, hryvnia], [United Kingdom, pound sterling]]
    patterns: [the currency of arg1 is the arg2]
  member_country:
    description: The country belongs to the organisation
    domain: country
    range: international_organization
    names: [member, joined]
    seeds: [[Italy, European Union], [Portugal, European Union], [Germany, NATO], [Norway, NATO], [Vietnam, ASEAN], [Indonesia, ASEAN], [Ethiopia, African Union], [Saudi Arabia, OPEC], [Morocco, Arab League], [Argentina, United Nations]]
  river_in_country:
    description: The river flows through the country
    domain: river
    range: country
    names: [river in, flows through]
    seeds: [[Tiber, Italy], [Yangtze, China], [Vistula, Poland], [Zambezi, Zambia], [Orinoco, Venezuela], [Tigris, Iraq], [Dnieper, Ukraine], [Tagus, Portugal], [Indus, Pakistan], [Ebro, Spain]]
    patterns: [arg1 is a river in arg2, arg1 flows through arg2]
  city_on_river:
    description: The city stands on the river
    domain: city
    range: river
    names: [on the banks of, lies on, flows through]
    seeds: [[Rome, Tiber], [London, Thames], [Vienna, Danube], [Lisbon, Tagus], [Baghdad, Tigris], [Kraków, Vistula], [Wuhan, Yangtze], [Kyiv, Dnieper], [Zaragoza, Ebro], [Cologne, Rhine]]
  river_flows_into:
    description: The river ends in the sea, lake or river
    domain: river
    range: body_of_water
    functional: true
    antisymmetric: true
    names: [flows into, empties into, tributary of]
    seeds: [[Thames, North Sea], [Vistula, Baltic Sea], [Zambezi, Indian Ocean], [Orinoco, Atlantic Ocean], [Dnieper, Black Sea], [Ebro, Mediterranean Sea], [Indus, Arabian Sea], [Yangtze, East China Sea], [Tagus, Atlantic Ocean], [Moselle, Rhine]]
    patterns: [arg1 flows into the arg2]
  lake_in_country:
    description: The lake lies, at least in part, in the country
    domain: lake
    range: country
    names: [lake in]
    seeds: [[Lake Baikal, Russia], [Lake Como, Italy], [Lake Balaton, Hungary], [Lake Titicaca, Bolivia], [Lake Geneva, Switzerland], [Lake Victoria, Uganda], [Lake Tahoe, United States], [Lake Biwa, Japan], [Lake Tana, Ethiopia], [Great Bear Lake, Canada]]
  mountain_in_country:
    description: The mountain stands, at least in part, in the country
    domain: mountain
    range: country
    names: [mountain in, peak in, volcano in]
    seeds: [[Mount Everest, Nepal], [Mount Fuji, Japan], [Aconcagua, Argentina], [Kilimanjaro, Tanzania], [Mount Etna, Italy], [Matterhorn, Switzerland], [Mont Blanc, France], [Mount Elbrus, Russia], [Chimborazo, Ecuador], [Toubkal, Morocco]]
  mountain_in_range:
    description: The mountain is part of the range
    domain: mountain
    range: mountain_range
    names: [mountain in, peak in, peak of]
    seeds: [[Mount Everest, Himalayas], [Kangchenjunga, Himalayas], [Mont Blanc, Alps], [Matterhorn, Alps], [Aconcagua, Andes], [Chimborazo, Andes], [K2, Karakoram], [Aneto, Pyrenees], [Toubkal, Atlas Mountains], [Mount Elbert, Rocky Mountains]]
  island_in_country:
    description: The island belongs to the country
    domain: island
    range: country
    names: [island in, island of]
    seeds: [[Sumatra, Indonesia], [Sulawesi, Indonesia], [Crete, Greece], [Honshu, Japan], [Sardinia, Italy], [Corsica, France], [Luzon, Philippines], [Tenerife, Spain], [Baffin Island, Canada], [Gotland, Sweden]]
  museum_in_city:
    description: The museum is in the city
    domain: museum
    range: city
    functional: true
    names: [museum in, gallery in]
    seeds: [[Louvre, Paris], [British Museum, London], [Rijksmuseum, Amsterdam], [Uffizi, Florence], [Hermitage Museum, Saint Petersburg], [Tate Modern, London], [Musée d'Orsay, Paris], [Van Gogh Museum, Amsterdam], [Pergamon Museum, Berlin], [Vasa Museum, Stockholm]]
  airport_serves:
    description: The airport serves the city
    domain: airport
    range: city
    names: [serves, airport in]
    seeds: [[Heathrow Airport, London], [Gatwick Airport, London], [Frankfurt Airport, Frankfurt], [Charles de Gaulle Airport, Paris], [Haneda Airport, Tokyo], [Los Angeles International Airport, Los Angeles], [O'Hare International Airport, Chicago], [Dubai International Airport, Dubai], [Orly Airport, Paris], [Arlanda Airport, Stockholm]]
  mountain_height:
    description: The height of the summit above sea level
    domain: mountain
    range: number
    functional: true
    names: [height, elevation, high, above sea level]
    seeds: [[Mount Everest, 8849 m], [K2, 8611 m], [Kangchenjunga, 8586 m], [Aconcagua, 6961 m], [Kilimanjaro, 5895 m], [Mount Elbrus, 5642 m], [Matterhorn, 4478 m], [Toubkal, 4167 m], [Mount Fuji, 3776 m], [Ben Nevis, 1345 m]]

  # People
  born_in:
    description: The person was born in the city
    domain: person
    range: city
    functional: true
    names: [born in, birthplace, native of]
    seeds: [[Albert Einstein, Ulm], [Marie Curie, Warsaw], [Wolfgang Amadeus Mozart, Salzburg], [Ludwig van Beethoven, Bonn], [Franz Kafka, Prague], [Pablo Picasso, Málaga], [John Lennon, Liverpool], [Niels Bohr, Copenhagen], [David Hume, Edinburgh], [Charles Dickens, Portsmouth], [Enrico Fermi, Rome]]
    patterns: [arg1 was born in arg2]
  died_in:
    description: The person died in the city
    domain: person
    range: city
    functional: true
    names: [died in]
    seeds: [[Ludwig van Beethoven, Vienna], [Frédéric Chopin, Paris], [Richard Wagner, Venice], [Johann Sebastian Bach, Leipzig], [René Descartes, Stockholm], [Rembrandt, Amsterdam], [Giuseppe Verdi, Milan], [Enrico Fermi, Chicago], [Friedrich Nietzsche, Weimar], [Bob Marley, Miami]]
    patterns: [arg1 died in arg2]
  birth_date:
    description: When the person was born
    domain: person
    range: date
    functional: true
    names: [born, date of birth]
    seeds: [[Albert Einstein, 1879-03-14], [Marie Curie, 1867-11-07], [Charles Darwin, 1809-02-12], [Wolfgang Amadeus Mozart, 1756-01-27], [Jane Austen, 1775-12-16], [Charles Dickens, 1812-02-07], [Pablo Picasso, 1881-10-25], [Franz Kafka, 1883-07-03], [John Lennon, 1940-10-09], [Niels Bohr, 1885-10-07]]
    patterns: [arg1 was born on arg2]
  death_date:
    description: When the person died
    domain: person
    range: date
    functional: true
    names: [died, date of death]
    seeds: [[Albert Einstein, 1955-04-18], [Marie Curie, 1934-07-04], [Charles Darwin, 1882-04-19], [Wolfgang Amadeus Mozart, 1791-12-05], [Jane Austen, 1817-07-18], [Charles Dickens, 1870-06-09], [Pablo Picasso, 1973-04-08], [Abraham Lincoln, 1865-04-15], [John Lennon, 1980-12-08], [Elvis Presley, 1977-08-16]]
    patterns: [arg1 died on arg2]
  spouse:
    description: The two are or were married
    domain: person
    range: person
    symmetric: true
    names: [married, wife, husband, spouse]
    seeds: [[Marie Curie, Pierre Curie], [John Lennon, Yoko Ono], [Bill Clinton, Hillary Clinton], [Frida Kahlo, Diego Rivera], [Queen Victoria, Prince Albert], [Henry VIII, Anne Boleyn], [Steffi Graf, Andre Agassi], [Humphrey Bogart, Lauren Bacall], [Virginia Woolf, Leonard Woolf], [Tom Hanks, Rita Wilson]]
    patterns: [arg1 married arg2]
  studied_at:
    description: The person was a student of the university
    domain: person
    range: university
    names: [studied at, graduated from, educated at, attended]
    seeds: [[Isaac Newton, University of Cambridge], [Charles Darwin, University of Edinburgh], [Niels Bohr, University of Copenhagen], [Bill Clinton, Georgetown University], [Toni Morrison, Howard University], [Meryl Streep, Yale University], [Marie Curie, University of Paris], [Justin Trudeau, McGill University], [Alan Turing, Princeton University], [Richard Feynman, Massachusetts Institute of Technology]]
  leader_of:
    description: The person is or was the country's head of state or of government
    domain: person
    range: country
    names: [president of, prime minister of, chancellor of, king of, queen of]
    seeds: [[Abraham Lincoln, United States], [Helmut Kohl, Germany], [François Mitterrand, France], [Jawaharlal Nehru, India], [David Cameron, United Kingdom], [Justin Trudeau, Canada], [Golda Meir, Israel], [Shinzo Abe, Japan], [Haile Selassie, Ethiopia], [Olof Palme, Sweden]]
  member_of_party:
    description: The politician is or was a member of the party
    domain: politician
    range: political_party
    names: [member of, leader of]
    seeds: [[Abraham Lincoln, Republican Party], [Richard Nixon, Republican Party], [Bill Clinton, Democratic Party], [Helmut Kohl, Christian Democratic Union], [Jawaharlal Nehru, Indian National Congress], [David Cameron, Conservative Party], [Clement Attlee, Labour Party], [Narendra Modi, Bharatiya Janata Party], [Thabo Mbeki, African National Congress], [Nicola Sturgeon, Scottish National Party]]
  won_award:
    description: The person received the award
    domain: person
    range: award
    names: [won, awarded, received]
    seeds: [[Marie Curie, Nobel Prize], [Niels Bohr, Nobel Prize], [Toni Morrison, Pulitzer Prize], [Hilary Mantel, Booker Prize], [Meryl Streep, Academy Award], [Aretha Franklin, Grammy Award], [Terence Tao, Fields Medal], [Donald Knuth, Turing Award], [Federico Fellini, Palme d'Or], [Cristiano Ronaldo, Ballon d'Or]]

  # Organisations
  headquartered_in:
    description: The organisation has its head office in the city
    domain: organization
    range: city
    functional: true
    names: [headquartered in, based in, headquarters]
    seeds: [[Volkswagen, Wolfsburg], [BMW, Munich], [Porsche, Stuttgart], [Nintendo, Kyoto], [Nestlé, Vevey], [Ericsson, Stockholm], [HSBC, London], [UNESCO, Paris], [OPEC, Vienna], [NATO, Brussels], [African Union, Addis Ababa]]
    patterns: [arg1 is headquartered in arg2]
  founded_by:
    description: The person founded the organisation, alone or with others
    domain: organization
    range: person
    inverse: founder_of
    names: [founded by, founder, co-founder]
    seeds: [[Google, Larry Page], [Walmart, Sam Walton], [IKEA, Ingvar Kamprad], [Honda, Soichiro Honda], [Porsche, Ferdinand Porsche], [Nestlé, Henri Nestlé], [Samsung, Lee Byung-chul], [Microsoft, Bill Gates], [Kuomintang, Sun Yat-sen], [Audi, August Horch]]
    patterns: [arg1 was founded by arg2]
  founded_in:
    description: When the organisation was founded
    domain: organization
    range: date
    functional: true
    names: [founded, established, formed]
    seeds: [[Google, 1998], [IKEA, 1943], [Nintendo, 1889], [Volkswagen, 1937], [Qantas, 1920], [United Nations, 1945], [NATO, 1949], [OPEC, 1960], [Uppsala University, 1477], [FC Barcelona, 1899]]
    patterns: [arg1 was founded in arg2]
  subsidiary_of:
    description: The first company is owned by the second
    domain: company
    range: company
    inverse: owns_company
    antisymmetric: true
    names: [subsidiary of, owned by, acquired by]
    seeds: [[Audi, Volkswagen], [YouTube, Google], [Citibank, Citigroup], [Dacia, Renault], [Austrian Airlines, Lufthansa], [Jetstar, Qantas], [Pixar, Disney], [LinkedIn, Microsoft], [Gillette, Procter & Gamble], [Daihatsu, Toyota]]
  university_in_city:
    description: The university's main campus is in the city
    domain: university
    range: city
    functional: true
    names: [university in, located in]
    seeds: [[University of Tokyo, Tokyo], [University of Edinburgh, Edinburgh], [Peking University, Beijing], [Johns Hopkins University, Baltimore], [Uppsala University, Uppsala], [Charles University, Prague], [Carnegie Mellon University, Pittsburgh], [Jagiellonian University, Kraków], [Fudan University, Shanghai], [Rice University, Houston]]

  # Sport
  athlete_plays_sport:
    description: The athlete is known for the sport
    domain: athlete
    range: sport
    names: [plays, player]
    seeds: [[Rafael Nadal, tennis], [Steffi Graf, tennis], [Muhammad Ali, boxing], [LeBron James, basketball], [Michael Phelps, swimming], [Sachin Tendulkar, cricket], [Jack Nicklaus, golf], [Willie Mays, baseball], [Simone Biles, gymnastics], [Pelé, soccer]]
  athlete_plays_for:
    description: The athlete plays or played for the team
    domain: athlete
    range: sports_team
    names: [plays for, played for, signed for]
    seeds: [[Larry Bird, Boston Celtics], [Diego Maradona, FC Barcelona], [Paolo Maldini, AC Milan], [Ted Williams, Boston Red Sox], [Terry Bradshaw, Pittsburgh Steelers], [Stephen Curry, Golden State Warriors], [Gordie Howe, Detroit Red Wings], [Harry Kane, Tottenham Hotspur], [John Elway, Denver Broncos], [Ernie Banks, Chicago Cubs]]
  team_in_city:
    description: The team is based in the city
    domain: sports_team
    range: city
    functional: true
    names: [based in, club in, team in]
    seeds: [[Boston Celtics, Boston], [FC Barcelona, Barcelona], [AC Milan, Milan], [Pittsburgh Steelers, Pittsburgh], [Toronto Maple Leafs, Toronto], [Borussia Dortmund, Dortmund], [Tottenham Hotspur, London], [Benfica, Lisbon], [Feyenoord, Rotterdam], [Denver Broncos, Denver]]
  team_in_league:
    description: The team competes in the league
    domain: sports_team
    range: sports_league
    names: [plays in, competes in, member of]
    seeds: [[Boston Celtics, National Basketball Association], [Golden State Warriors, National Basketball Association], [LA Galaxy, Major League Soccer], [Paris Saint-Germain, Ligue 1], [Feyenoord, Eredivisie], [Mumbai Indians, Indian Premier League], [Toronto Argonauts, Canadian Football League], [Sydney Swans, Australian Football League], [Benfica, Primeira Liga], [Yomiuri Giants, Nippon Professional Baseball]]
  home_stadium:
    description: The team plays its home games in the stadium
    domain: sports_team
    range: stadium
    functional: true
    names: [home ground, home stadium, home games]
    seeds: [[FC Barcelona, Camp Nou], [AC Milan, San Siro], [Boston Red Sox, Fenway Park], [Chicago Cubs, Wrigley Field], [New York Knicks, Madison Square Garden], [Los Angeles Dodgers, Dodger Stadium], [Boston Celtics, TD Garden], [Paris Saint-Germain, Parc des Princes], [Feyenoord, De Kuip], [Yomiuri Giants, Tokyo Dome]]

  # Nature, food and health
  animal_native_to:
    description: The animal lives wild on the continent, and was not brought there
    domain: animal
    range: continent
    names: [native to, found in, lives in]
    seeds: [[giraffe, Africa], [zebra, Africa], [gorilla, Africa], [ostrich, Africa], [orangutan, Asia], [giant panda, Asia], [toucan, South America], [capybara, South America], [raccoon, North America], [chamois, Europe]]
  dish_from_country:
    description: The dish comes from the country
    domain: dish
    range: country
    names: [dish from, originated in, national dish]
    seeds: [[sushi, Japan], [paella, Spain], [risotto, Italy], [lasagne, Italy], [goulash, Hungary], [pho, Vietnam], [kimchi, South Korea], [poutine, Canada], [ratatouille, France], [pad thai, Thailand]]
  disease_symptom:
    description: The disease causes the symptom
    domain: disease
    range: symptom
    names: [symptom, causes]
    seeds: [[typhoid, fever], [hepatitis, jaundice], [meningitis, headache], [measles, rash], [cholera, diarrhea], [bronchitis, cough], [anemia, fatigue], [diphtheria, sore throat], [migraine, nausea], [gastroenteritis, vomiting]]
  drug_treats:
    description: The drug is used against the disease
    domain: drug
    range: disease
    names: [treat, treatment, used for]
    seeds: [[quinine, malaria], [metformin, diabetes], [penicillin, syphilis], [streptomycin, tuberculosis], [salbutamol, asthma], [dapsone, leprosy], [oseltamivir, influenza], [carbamazepine, epilepsy], [tamoxifen, breast cancer], [allopurinol, gout]]
    patterns: [arg1 is used to treat arg2]
  disease_affects:
    description: The disease harms the part of the body
    domain: disease
    range: body_part
    names: [affects, inflammation of, disease of]
    seeds: [[hepatitis, liver], [pneumonia, lung], [nephritis, kidney], [encephalitis, brain], [cystitis, bladder], [gastritis, stomach], [laryngitis, larynx], [glaucoma, eye], [eczema, skin], [pancreatitis, pancreas]]

  # Science
  atomic_number:
    description: The number of protons in the element's nucleus
    domain: chemical_element
    range: number
    functional: true
    inverse_functional: true
    seeds: [[lithium, 3], [carbon, 6], [nitrogen, 7], [neon, 10], [silicon, 14], [argon, 18], [titanium, 22], [iron, 26], [copper, 29], [iodine, 53], [platinum, 78]]
    patterns: [arg1 has atomic number arg2]
  element_discovered_by:
    description: The scientist discovered or first isolated the element
    domain: chemical_element
    range: scientist
    names: [discovered by, isolated by]
    seeds: [[radium, Marie Curie], [polonium, Marie Curie], [potassium, Humphry Davy], [neon, William Ramsay], [xenon, William Ramsay], [fluorine, Henri Moissan], [nitrogen, Daniel Rutherford], [iodine, Bernard Courtois], [cobalt, Georg Brandt], [phosphorus, Hennig Brand]]
  moon_of:
    description: The first body orbits the second as a moon
    domain: celestial_body
    range: celestial_body
    functional: true
    antisymmetric: true
    names: [moon of, satellite of]
    seeds: [[Ganymede, Jupiter], [Callisto, Jupiter], [Enceladus, Saturn], [Titan, Saturn], [Phobos, Mars], [Deimos, Mars], [Triton, Neptune], [Charon, Pluto], [Titania, Uranus], [Mimas, Saturn]]

  # Arts
  written_by:
    description: The book is by the writer
    domain: book
    range: writer
    inverse: author_of
    names: [written by, novel by, wrote, author of]
    seeds: [[Pride and Prejudice, Jane Austen], [War and Peace, Leo Tolstoy], [Anna Karenina, Leo Tolstoy], [Moby-Dick, Herman Melville], [Don Quixote, Miguel de Cervantes], [Jane Eyre, Charlotte Brontë], [Great Expectations, Charles Dickens], [Madame Bovary, Gustave Flaubert], [Things Fall Apart, Chinua Achebe], [Middlemarch, George Eliot]]
    patterns: [arg1 is a novel by arg2]
  directed_by:
    description: The film was directed by the person
    domain: film
    range: film_director
    names: [directed by, director]
    seeds: [[Citizen Kane, Orson Welles], [Pulp Fiction, Quentin Tarantino], [Seven Samurai, Akira Kurosawa], [Blade Runner, Ridley Scott], [Taxi Driver, Martin Scorsese], [Apocalypse Now, Francis Ford Coppola], [Rear Window, Alfred Hitchcock], [Schindler's List, Steven Spielberg], [La Dolce Vita, Federico Fellini], [Pather Panchali, Satyajit Ray]]
    patterns: [arg1 was directed by arg2]
  acted_in:
    description: The actor has a part in the film
    domain: actor
    range: film
    names: [starred in, starring, appeared in]
    seeds: [[Tom Hanks, Forrest Gump], [Marlon Brando, Apocalypse Now], [Audrey Hepburn, Roman Holiday], [Harrison Ford, Blade Runner], [Robert De Niro, Taxi Driver], [Grace Kelly, Rear Window], [Liam Neeson, Schindler's List], [John Travolta, Pulp Fiction], [Toshiro Mifune, Seven Samurai], [Denzel Washington, Training Day]]
  plays_instrument:
    description: The musician plays the instrument
    domain: musician
    range: musical_instrument
    names: [plays, played]
    seeds: [[Miles Davis, trumpet], [Louis Armstrong, trumpet], [Jimi Hendrix, guitar], [Eric Clapton, guitar], [Frédéric Chopin, piano], [Yo-Yo Ma, cello], [John Coltrane, saxophone], [Ravi Shankar, sitar], [Benny Goodman, clarinet], [Yehudi Menuhin, violin]]
  member_of_band:
    description: The musician is or was in the band
    domain: musician
    range: band
    names: [member of, singer of, guitarist of]
    seeds: [[John Lennon, Beatles], [Mick Jagger, Rolling Stones], [Robert Plant, Led Zeppelin], [David Gilmour, Pink Floyd], [Benny Andersson, ABBA], [Bono, U2], [Thom Yorke, Radiohead], [James Hetfield, Metallica], [Stevie Nicks, Fleetwood Mac], [Brian Wilson, Beach Boys]]
